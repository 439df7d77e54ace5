/* ARMv7-A with VFPv4 and NEON, in ARM and Thumb-2 code, under the hard-float AAPCS. */
#pragma once

#include "emulated/arch/arch.h"

/** Register numbers. Up to 15 they are DWARF's and those of the encoding. */
enum {
    ARM_R0 = 0,
    ARM_R4 = 4,
    /** Thumb's frame pointer, and the number of a system call. */
    ARM_R7 = 7,
    ARM_FP = 11,
    ARM_IP = 12,
    ARM_SP = 13,
    ARM_LR = 14,
    ARM_PC = 15,
    /** DWARF has 256. */
    ARM_D0 = 64,
    ARM_DOUBLE_COUNT = 32,
};

/** The mode of Thumb code. */
enum {
    ARM_THUMB = 1
};

/** Bits of the CPSR. */
enum {
    ARM_CPSR_USER = 0x10,
    ARM_CPSR_THUMB = 0x20,
};

/** Unicorn's numbers for traps. */
enum {
    ARM_TRAP_DATA_ABORT = 4,
    ARM_TRAP_BREAKPOINT = 7,
};

extern const struct arch arch_arm;
extern const struct arch_decoder arm_decoder;
extern const struct arch_decoder thumb_decoder;
extern const struct engine_port arm_port;
extern const struct arch_linking arm_linking;
extern const struct arch_linux arm_linux;
extern const struct arch_core_notes arm_core_notes;
extern const struct arch_signals arm_signals;
extern const struct arch_frames arm_frames;
extern const struct arch_assembly arm_assembly;
extern const struct arch_samples arm_samples;
