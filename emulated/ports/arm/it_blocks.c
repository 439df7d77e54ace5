#include "emulated/ports/arm/it_blocks.h"

#include "emulated/ports/arm/decode.h"

#include <unicorn/unicorn.h>

void it_block_set(struct engine *engine, uint32_t state, uint64_t pc)
{
    struct it_block *block = engine->thread->cpu_state;
    journal_set(&engine->guest->journal, &block->state, state);
    journal_set(&engine->guest->journal, &block->pc, pc);
}

uint32_t it_block_state_at(const struct engine *engine, uint64_t pc)
{
    const struct it_block *block = engine->thread->cpu_state;
    uint32_t state = (uint32_t)block->state;
    if (pc == block->pc)
        return state;
    // The manual's ITAdvance().
    return state & 7 ? (state & 0xe0) | (state << 1 & 0x1f) : 0;
}

/** The manual's ConditionPassed(). An odd condition is the opposite of the one before it. */
static bool holds(uint32_t condition, uint64_t flags)
{
    bool negative = flags >> 31 & 1;
    bool zero = flags >> 30 & 1;
    bool carry = flags >> 29 & 1;
    bool overflow = flags >> 28 & 1;
    const bool even[] = {zero,
                         carry,
                         negative,
                         overflow,
                         carry && !zero,
                         negative == overflow,
                         negative == overflow && !zero};
    return condition / 2 >= COUNT_OF(even) || even[condition / 2] != (condition & 1);
}

bool arm_skips(struct engine *engine, const struct instruction *instruction)
{
    struct it_block *block = engine->thread->cpu_state;
    engine->completes_every_instruction = false;
    if (block->state)
        it_block_set(engine, it_block_state_at(engine, engine->thread->site->pc),
                     engine->thread->site->pc);
    if (!block->state && !(instruction->condition & CONDITION_IN_OPCODE))
        return false;
    block->flags = engine_special(engine, UC_ARM_REG_APSR_NZCV);
    engine->completes_every_instruction = instruction->condition == CONDITION_DECIDES_FLAGS;
    return !holds(block->state ? (uint32_t)block->state >> 4 : instruction->condition & 0xfU,
                  block->flags);
}

void arm_restore_flags(struct engine *engine, const struct instruction *instruction)
{
    (void)instruction;
    const struct it_block *block = engine->thread->cpu_state;
    uc_reg_write(engine->unicorn, UC_ARM_REG_APSR_NZCV, &block->flags);
}
