#include "emulated/ports/aarch64/aarch64.h"

#include "support/alloc.h"

#include <elf.h>

// clang-format off
static const struct arch_register registers[REGISTER_LIMIT] = {
    SCALAR(x0), SCALAR(x1), SCALAR(x2), SCALAR(x3), SCALAR(x4), SCALAR(x5), SCALAR(x6), SCALAR(x7),
    SCALAR(x8), SCALAR(x9), SCALAR(x10), SCALAR(x11), SCALAR(x12), SCALAR(x13), SCALAR(x14),
    SCALAR(x15), SCALAR(x16), SCALAR(x17), SCALAR(x18), SCALAR(x19), SCALAR(x20), SCALAR(x21),
    SCALAR(x22), SCALAR(x23), SCALAR(x24), SCALAR(x25), SCALAR(x26), SCALAR(x27), SCALAR(x28),
    SCALAR(x29), SCALAR(x30), SCALAR(sp),
    [AARCH64_VG] = {"vg", .is_constant = true},
    [AARCH64_V0] = VECTOR_REGISTER(v0), VECTOR_REGISTER(v1), VECTOR_REGISTER(v2),
    VECTOR_REGISTER(v3), VECTOR_REGISTER(v4), VECTOR_REGISTER(v5), VECTOR_REGISTER(v6),
    VECTOR_REGISTER(v7), VECTOR_REGISTER(v8), VECTOR_REGISTER(v9), VECTOR_REGISTER(v10),
    VECTOR_REGISTER(v11), VECTOR_REGISTER(v12), VECTOR_REGISTER(v13), VECTOR_REGISTER(v14),
    VECTOR_REGISTER(v15), VECTOR_REGISTER(v16), VECTOR_REGISTER(v17), VECTOR_REGISTER(v18),
    VECTOR_REGISTER(v19), VECTOR_REGISTER(v20), VECTOR_REGISTER(v21), VECTOR_REGISTER(v22),
    VECTOR_REGISTER(v23), VECTOR_REGISTER(v24), VECTOR_REGISTER(v25), VECTOR_REGISTER(v26),
    VECTOR_REGISTER(v27), VECTOR_REGISTER(v28), VECTOR_REGISTER(v29), VECTOR_REGISTER(v30),
    VECTOR_REGISTER(v31),
};
// clang-format on

// x19 to x29, and the low halves of v8 to v15.
static const uint32_t callee_saved[] = {19, 20, 21, 22, 23, 24, 25, 26, 27, 28,
                                        29, 72, 73, 74, 75, 76, 77, 78, 79};

const struct arch arch_aarch64 = {
    .name = "aarch64",
    .aliases = (const char *const[]){"arm64", NULL},
    .elf_machine = EM_AARCH64,
    .word_size = 8,
    .page_size = 4096,
    .instruction_size = 4,
    .signing_mask = 0x007f000000000000,
    .sp_register = AARCH64_SP,
    .fp_register = AARCH64_FP,
    .link_register = AARCH64_LR,
    .thread_register = NO_REGISTER,
    .registers = registers,
    .callee_saved = callee_saved,
    .callee_saved_count = COUNT_OF(callee_saved),
    .decoder = &aarch64_decoder,
    .port = &aarch64_port,
    .linux_abi = &aarch64_linux,
    .vdso = &aarch64_vdso,
    .signals = &aarch64_signals,
    .core_notes = &aarch64_core_notes,
    .frames = &aarch64_frames,
    .samples = &aarch64_samples,
    .linking = &aarch64_linking,
};
