/* What decoding ARM and Thumb code have in common. */
#pragma once

#include "emulated/arch/instruction.h"
#include "emulated/ports/arm/arm.h"

/** An instruction's `assist` is one of these, with an operand in its low byte. */
enum arm_assist {
    /** With its ITSTATE. */
    ASSIST_IT = 0x100,
    /** `yield`, `wfe` and `wfi`, at which Unicorn would stop. */
    ASSIST_WAIT = 0x200,
    /** Unicorn does not check the alignment. The operand is 16 * the size + the base register. */
    ASSIST_ALIGNMENT = 0x400,
};

/** An instruction's `condition` is 0 or one of these. */
enum {
    /** With ARM's four bits of a condition. */
    CONDITION_IN_OPCODE = 0x10,
    /** A short Thumb instruction that sets the flags unless it is in an IT block. */
    CONDITION_DECIDES_FLAGS = 0x20,
};

/* These take sets of core registers, with bit N for rN. */

static inline void writes(struct instruction *instruction, uint32_t registers)
{
    instruction->leaves_alone = ~(uint64_t)registers;
}

/** It may copy their values elsewhere. */
static inline void copies(struct instruction *instruction, uint32_t registers)
{
    instruction->may_read = registers >> ARM_R4 & UINT8_MAX;
}

static inline void needs_alignment(struct instruction *instruction, uint32_t base, uint32_t size)
{
    instruction->assist =
        base == ARM_PC || base == ARM_SP ? 0 : ASSIST_ALIGNMENT | size << 4 | base;
}

/** A load of one register, or of two, by way of `base`. */
void decode_load(struct instruction *instruction, uint32_t loaded, uint32_t base);
/** `ldm` and `stm`, whose low 21 bits are the same in both sets. */
void decode_multiple(uint32_t word, struct instruction *instruction);
/** Floating point and system registers, whose low 28 bits are the same in both sets. */
void decode_coprocessor(uint32_t word, struct instruction *instruction);
/** A jump to the value of a register. */
void decode_jump_to(struct instruction *instruction, uint32_t source);
/** `number` is 0 for `nop`. */
void decode_hint(struct instruction *instruction, uint32_t number);
