#include "emulated/arch/riscv64/riscv64.h"

#include "support/alloc.h"

#include <elf.h>
#include <unicorn/unicorn.h>

static const struct arch_register registers[REGISTER_LIMIT] = {
    {"zero", 0, false},
    {"ra", UC_RISCV_REG_RA, false},
    {"sp", UC_RISCV_REG_SP, false},
    {"gp", UC_RISCV_REG_GP, false},
    {"tp", UC_RISCV_REG_TP, false},
    {"t0", UC_RISCV_REG_T0, false},
    {"t1", UC_RISCV_REG_T1, false},
    {"t2", UC_RISCV_REG_T2, false},
    {"s0", UC_RISCV_REG_S0, false},
    {"s1", UC_RISCV_REG_S1, false},
    {"a0", UC_RISCV_REG_A0, false},
    {"a1", UC_RISCV_REG_A1, false},
    {"a2", UC_RISCV_REG_A2, false},
    {"a3", UC_RISCV_REG_A3, false},
    {"a4", UC_RISCV_REG_A4, false},
    {"a5", UC_RISCV_REG_A5, false},
    {"a6", UC_RISCV_REG_A6, false},
    {"a7", UC_RISCV_REG_A7, false},
    {"s2", UC_RISCV_REG_S2, false},
    {"s3", UC_RISCV_REG_S3, false},
    {"s4", UC_RISCV_REG_S4, false},
    {"s5", UC_RISCV_REG_S5, false},
    {"s6", UC_RISCV_REG_S6, false},
    {"s7", UC_RISCV_REG_S7, false},
    {"s8", UC_RISCV_REG_S8, false},
    {"s9", UC_RISCV_REG_S9, false},
    {"s10", UC_RISCV_REG_S10, false},
    {"s11", UC_RISCV_REG_S11, false},
    {"t3", UC_RISCV_REG_T3, false},
    {"t4", UC_RISCV_REG_T4, false},
    {"t5", UC_RISCV_REG_T5, false},
    {"t6", UC_RISCV_REG_T6, false},
    {"ft0", UC_RISCV_REG_FT0, true},
    {"ft1", UC_RISCV_REG_FT1, true},
    {"ft2", UC_RISCV_REG_FT2, true},
    {"ft3", UC_RISCV_REG_FT3, true},
    {"ft4", UC_RISCV_REG_FT4, true},
    {"ft5", UC_RISCV_REG_FT5, true},
    {"ft6", UC_RISCV_REG_FT6, true},
    {"ft7", UC_RISCV_REG_FT7, true},
    {"fs0", UC_RISCV_REG_FS0, true},
    {"fs1", UC_RISCV_REG_FS1, true},
    {"fa0", UC_RISCV_REG_FA0, true},
    {"fa1", UC_RISCV_REG_FA1, true},
    {"fa2", UC_RISCV_REG_FA2, true},
    {"fa3", UC_RISCV_REG_FA3, true},
    {"fa4", UC_RISCV_REG_FA4, true},
    {"fa5", UC_RISCV_REG_FA5, true},
    {"fa6", UC_RISCV_REG_FA6, true},
    {"fa7", UC_RISCV_REG_FA7, true},
    {"fs2", UC_RISCV_REG_FS2, true},
    {"fs3", UC_RISCV_REG_FS3, true},
    {"fs4", UC_RISCV_REG_FS4, true},
    {"fs5", UC_RISCV_REG_FS5, true},
    {"fs6", UC_RISCV_REG_FS6, true},
    {"fs7", UC_RISCV_REG_FS7, true},
    {"fs8", UC_RISCV_REG_FS8, true},
    {"fs9", UC_RISCV_REG_FS9, true},
    {"fs10", UC_RISCV_REG_FS10, true},
    {"fs11", UC_RISCV_REG_FS11, true},
    {"ft8", UC_RISCV_REG_FT8, true},
    {"ft9", UC_RISCV_REG_FT9, true},
    {"ft10", UC_RISCV_REG_FT10, true},
    {"ft11", UC_RISCV_REG_FT11, true},
};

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
    .cpu = &riscv64_cpu,
    .signals = &riscv64_signals,
    .core_notes = &riscv64_core_notes,
    .frames = &riscv64_frames,
    .samples = &riscv64_samples,
    .linking = &riscv64_linking,
};
