#include "emulated/ports/riscv64/riscv64.h"

#include "support/alloc.h"

#include <elf.h>

// clang-format off
static const struct arch_register registers[REGISTER_LIMIT] = {
    {"zero", .is_constant = true}, SCALAR(ra), SCALAR(sp), SCALAR(gp), SCALAR(tp), SCALAR(t0),
    SCALAR(t1), SCALAR(t2), SCALAR(s0), SCALAR(s1), SCALAR(a0), SCALAR(a1), SCALAR(a2), SCALAR(a3),
    SCALAR(a4), SCALAR(a5), SCALAR(a6), SCALAR(a7), SCALAR(s2), SCALAR(s3), SCALAR(s4), SCALAR(s5),
    SCALAR(s6), SCALAR(s7), SCALAR(s8), SCALAR(s9), SCALAR(s10), SCALAR(s11), SCALAR(t3),
    SCALAR(t4), SCALAR(t5), SCALAR(t6), VECTOR_REGISTER(ft0), VECTOR_REGISTER(ft1),
    VECTOR_REGISTER(ft2), VECTOR_REGISTER(ft3), VECTOR_REGISTER(ft4), VECTOR_REGISTER(ft5),
    VECTOR_REGISTER(ft6), VECTOR_REGISTER(ft7), VECTOR_REGISTER(fs0), VECTOR_REGISTER(fs1),
    VECTOR_REGISTER(fa0), VECTOR_REGISTER(fa1), VECTOR_REGISTER(fa2), VECTOR_REGISTER(fa3),
    VECTOR_REGISTER(fa4), VECTOR_REGISTER(fa5), VECTOR_REGISTER(fa6), VECTOR_REGISTER(fa7),
    VECTOR_REGISTER(fs2), VECTOR_REGISTER(fs3), VECTOR_REGISTER(fs4), VECTOR_REGISTER(fs5),
    VECTOR_REGISTER(fs6), VECTOR_REGISTER(fs7), VECTOR_REGISTER(fs8), VECTOR_REGISTER(fs9),
    VECTOR_REGISTER(fs10), VECTOR_REGISTER(fs11), VECTOR_REGISTER(ft8), VECTOR_REGISTER(ft9),
    VECTOR_REGISTER(ft10), VECTOR_REGISTER(ft11),
};
// clang-format on

// s0 to s11, and fs0 to fs11.
static const uint32_t callee_saved[] = {8,  9,  18, 19, 20, 21, 22, 23, 24, 25, 26, 27,
                                        40, 41, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59};

/** The psABI, "Register Convention": a float register is preserved only as wide as the ABI's. */
static const struct convention *convention_of(uint32_t elf_flags)
{
    enum {
        S2_TO_S11 = 0x000ffc,
        FS0_TO_FS11 = 0xfff000,
    };
    static const struct convention lp64e = {.unpreserved = S2_TO_S11 | FS0_TO_FS11};
    static const struct convention lp64 = {.unpreserved = FS0_TO_FS11};
    static const struct convention lp64f = {.half_preserved = FS0_TO_FS11};
    switch (elf_flags & EF_RISCV_FLOAT_ABI) {
    case EF_RISCV_FLOAT_ABI_SOFT:
        return elf_flags & EF_RISCV_RVE ? &lp64e : &lp64;
    case EF_RISCV_FLOAT_ABI_SINGLE:
        return &lp64f;
    default:
        return &arch_riscv64.convention;
    }
}

const struct arch arch_riscv64 = {
    .name = "riscv64",
    .aliases = (const char *const[]){"rv64", NULL},
    .elf_machine = EM_RISCV,
    .elf_flags = EF_RISCV_RVC | EF_RISCV_FLOAT_ABI_DOUBLE,
    .word_size = 8,
    .page_size = 4096,
    .sp_register = RISCV_SP,
    .fp_register = RISCV_S0,
    .link_register = RISCV_RA,
    .second_link_register = RISCV_T0,
    .thread_register = RISCV_TP,
    // s0 holds the CFA, and the record lies just below that.
    .record_offset = -16,
    .registers = registers,
    .callee_saved = callee_saved,
    .callee_saved_count = COUNT_OF(callee_saved),
    .convention_of = convention_of,
    .decoder = &riscv64_decoder,
    .port = &riscv64_port,
    .linux_abi = &riscv64_linux,
    .vdso = &riscv64_vdso,
    .signals = &riscv64_signals,
    .core_notes = &riscv64_core_notes,
    .frames = &riscv64_frames,
    .samples = &riscv64_samples,
    .linking = &riscv64_linking,
};
