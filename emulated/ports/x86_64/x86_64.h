/* x86_64, as the System V psABI describes it. */
#pragma once

#include "emulated/arch/arch.h"

/** DWARF register numbers. */
enum {
    X86_64_RAX,
    X86_64_RDX,
    X86_64_RCX,
    X86_64_RBX,
    X86_64_RSI,
    X86_64_RDI,
    X86_64_RBP,
    X86_64_RSP,
    X86_64_R8,
    X86_64_R9,
    X86_64_R10,
    X86_64_R11,
    X86_64_R12,
    X86_64_R13,
    X86_64_R14,
    X86_64_R15,
    X86_64_RIP,
    X86_64_XMM0,
    X86_64_XMM6 = X86_64_XMM0 + 6,
    /** Our own, for the upper halves of xmm6 to xmm15. */
    X86_64_XMM6_HIGH = 86,
};

/** Unicorn's numbers for traps. */
enum {
    X86_64_TRAP_DIVISION = 0,
    X86_64_TRAP_BREAKPOINT = 3,
    X86_64_TRAP_OVERFLOW = 4,
    X86_64_TRAP_INVALID_OPCODE = 6,
    X86_64_TRAP_PROTECTION = 13,
    X86_64_TRAP_PAGE_FAULT = 14,
};

extern const struct arch arch_x86_64;
enum {
    X86_64_EXIT_GROUP = 231
};

/** Where rsi, xmm6 and its upper half are in the `callee_saved` of Windows. */
enum {
    WIN64_SAVED_RSI = 6,
    WIN64_SAVED_XMM6 = 8,
    WIN64_VECTOR_COUNT = 10,
};

extern const struct arch_decoder x86_64_decoder;
extern const struct engine_port x86_64_port;
extern const struct arch_linux x86_64_linux;
extern const struct arch_vdso x86_64_vdso;
extern const struct arch_assembly x86_64_assembly;
extern const struct arch_signals x86_64_signals;
extern const struct arch_core_notes x86_64_core_notes;
extern const struct arch_frames x86_64_frames;
extern const struct arch_frames x86_64_win64_frames;
extern const struct arch_linking x86_64_linking;
extern const struct arch_samples x86_64_samples;
