#include "emulated/ports/sparcv9/sparcv9.h"

#include "support/alloc.h"

#include <elf.h>

// clang-format off
static const struct arch_register registers[REGISTER_LIMIT] = {
    SCALAR(g0), SCALAR(g1), SCALAR(g2), SCALAR(g3), SCALAR(g4), SCALAR(g5), SCALAR(g6), SCALAR(g7),
    SCALAR(o0), SCALAR(o1), SCALAR(o2), SCALAR(o3), SCALAR(o4), SCALAR(o5), SCALAR(o6), SCALAR(o7),
    SCALAR(l0), SCALAR(l1), SCALAR(l2), SCALAR(l3), SCALAR(l4), SCALAR(l5), SCALAR(l6), SCALAR(l7),
    SCALAR(i0), SCALAR(i1), SCALAR(i2), SCALAR(i3), SCALAR(i4), SCALAR(i5), SCALAR(i6), SCALAR(i7),
};
// clang-format on

// The window: %l0 to %l7 and %i0 to %i7.
static const uint32_t callee_saved[] = {16, 17, 18, 19, 20, 21, 22, 23,
                                        24, 25, 26, 27, 28, 29, 30, 31};

const struct arch arch_sparcv9 = {
    .name = "sparcv9",
    .aliases = (const char *const[]){"sparc64", "sparc-v9", "sparc_v9", NULL},
    .elf_machine = EM_SPARCV9,
    .big_endian = true,
    .word_size = 8,
    .page_size = 8192,
    .instruction_size = 4,
    .has_delay_slots = true,
    .sp_register = SPARC_SP,
    .fp_register = SPARC_FP,
    .link_register = SPARC_O7,
    .thread_register = SPARC_G7,
    .stack_bias = 2047,
    .return_offset = 8,
    .registers = registers,
    .callee_saved = callee_saved,
    .callee_saved_count = COUNT_OF(callee_saved),
    .decoder = &sparcv9_decoder,
    .register_windows = &sparcv9_register_windows,
    .port = &sparcv9_port,
    .linux_abi = &sparcv9_linux,
    .vdso = &sparcv9_vdso,
    .signals = &sparcv9_signals,
    .core_notes = &sparcv9_core_notes,
    .frames = &sparcv9_frames,
    .samples = &sparcv9_samples,
    .linking = &sparcv9_linking,
};
