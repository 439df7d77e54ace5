/* AArch64, as AAPCS64 and AADWARF64 describe it. */
#pragma once

#include "emulated/arch/arch.h"

/** DWARF register numbers. */
enum {
    AARCH64_X0 = 0,
    AARCH64_X19 = 19,
    AARCH64_FP = 29,
    AARCH64_LR = 30,
    AARCH64_SP = 31,
    /** The vector length, in units of 64 bits. */
    AARCH64_VG = 46,
    AARCH64_V0 = 64,
    AARCH64_V8 = 72,
};

/** Unicorn's numbers for traps. */
enum {
    AARCH64_TRAP_PREFETCH_ABORT = 3,
    AARCH64_TRAP_DATA_ABORT = 4,
    AARCH64_TRAP_BREAKPOINT = 7,
    /** Our own. */
    AARCH64_TRAP_MISALIGNED = 0x100,
};

extern const struct arch arch_aarch64;
extern const struct arch_decoder aarch64_decoder;
extern const struct engine_port aarch64_port;
extern const struct arch_linux aarch64_linux;
extern const struct arch_vdso aarch64_vdso;
extern const struct arch_assembly aarch64_assembly;
extern const struct arch_signals aarch64_signals;
extern const struct arch_core_notes aarch64_core_notes;
extern const struct arch_frames aarch64_frames;
extern const struct arch_linking aarch64_linking;
extern const struct arch_samples aarch64_samples;
