/*
 * Conditional execution. Unicorn cannot stop inside an IT block, and says nothing of what it skips
 * there. So it never runs an IT: we keep the block's state, and give it one instruction at a time.
 */
#pragma once

#include "emulated/engine/engine.h"

/** A thread's `cpu_state`. */
struct it_block {
    /** ITSTATE, as it is at `pc`. At any other pc, that instruction is over. */
    uint64_t state;
    uint64_t pc;
    /** From before an instruction that must leave them alone. */
    uint64_t flags;
};

/** Gives the instruction at `pc` an ITSTATE, which may be 0. */
void it_block_set(struct engine *engine, uint32_t state, uint64_t pc);
/** For the current instruction, or for the one that follows it. */
uint32_t it_block_state_at(const struct engine *engine, uint64_t pc);

/* Members of engine_port. */
bool arm_skips(struct engine *engine, const struct instruction *instruction);
void arm_restore_flags(struct engine *engine, const struct instruction *instruction);
