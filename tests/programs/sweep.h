/* What the guest of an instruction sweep shares with the test that drives it. */
#pragma once

/** Memory operands point here. The guest maps SWEEP_REACH bytes on each side. */
#define SWEEP_POINTER 0x10000000
#define SWEEP_REACH 0x10000
/** Bytes of code for each case. It ends in a jump to `end_trial`. */
#define SWEEP_CASE_SIZE 32
#define SWEEP_INPUT_COUNT 509

/* Offsets in struct sweep_state. */
#define SWEEP_FLAGS 16
#define SWEEP_FP_CONTROL 24
#define SWEEP_SCALARS 32
#define SWEEP_VECTORS 288

#ifndef __ASSEMBLER__
#include <stdint.h>

/** Before or after one instruction. After a signal, only the first two members count. */
struct sweep_state {
    _Alignas(16) uint64_t signal;
    uint64_t signal_code;
    uint64_t flags;
    /** AArch64's fpcr, and then its fpsr; RISC-V's fcsr; SPARC's %y; ARM's fpscr. */
    uint64_t fp_control;
    /** By their numbers in an instruction. */
    uint64_t scalars[32];
    /** On x86_64, what `fxsave` stores. On SPARC, 32 doubles, %fsr and %gsr. */
    uint64_t vectors[64];
    /** What lies around SWEEP_POINTER. */
    uint64_t memory[16];
    /** These show a guest that has lost its place. */
    uint64_t case_index;
    uint64_t trial;
};

static inline uint64_t sweep_input_of(uint32_t case_index, uint32_t trial)
{
    return (case_index * 97 + trial) % SWEEP_INPUT_COUNT;
}
#endif
