/* SPARC v9, as the SPARC Compliance Definition 2.4 describes it. */
#pragma once

#include "emulated/arch/arch.h"

/** DWARF register numbers. */
enum {
    SPARC_G0 = 0,
    SPARC_G1 = 1,
    SPARC_G7 = 7,
    SPARC_O0 = 8,
    SPARC_SP = 14,
    SPARC_O7 = 15,
    SPARC_L0 = 16,
    SPARC_I0 = 24,
    SPARC_FP = 30,
    SPARC_I7 = 31,
};

/** Unicorn's numbers for traps. */
enum {
    SPARC_TRAP_PRIVILEGED_OPCODE = 0x11,
    SPARC_TRAP_FLOAT = 0x21,
    SPARC_TRAP_TAG_OVERFLOW = 0x23,
    SPARC_TRAP_DIVISION = 0x28,
    SPARC_TRAP_MISALIGNED = 0x34,
    SPARC_TRAP_PRIVILEGED_ACTION = 0x37,
    /** Plus the number that `ta` gives. */
    SPARC_TRAP_SOFTWARE = 0x100,
    /** Our own, for SPARC_TRAP_FLOAT, in the order of the exceptions' bits in %fsr. */
    SPARC_TRAP_INEXACT = 0x200,
    SPARC_TRAP_FLOAT_DIVISION,
    SPARC_TRAP_UNDERFLOW,
    SPARC_TRAP_OVERFLOW,
    SPARC_TRAP_INVALID,
};

extern const struct arch arch_sparcv9;
extern const struct arch_decoder sparcv9_decoder;
extern const struct arch_register_windows sparcv9_register_windows;
extern const struct engine_port sparcv9_port;
extern const struct arch_linux sparcv9_linux;
extern const struct arch_vdso sparcv9_vdso;
extern const struct arch_assembly sparcv9_assembly;
extern const struct arch_signals sparcv9_signals;
extern const struct arch_core_notes sparcv9_core_notes;
extern const struct arch_frames sparcv9_frames;
extern const struct arch_linking sparcv9_linking;
extern const struct arch_samples sparcv9_samples;
