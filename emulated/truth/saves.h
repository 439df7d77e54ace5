/* Where a function puts its caller's registers and its return address, as the execution shows. */
#pragma once

#include "emulated/truth/chain.h"

/** What the running function has yet to put away. */
struct unsaved {
    /** As an instruction's `may_read`. */
    uint32_t registers;
    bool return_address;
};

struct unsaved unsaved_of(const struct chain *chain);

/** Any instruction that writes to memory may also save the return address. */
static inline bool may_save_registers(struct unsaved unsaved, const struct instruction *instruction)
{
    return (instruction->may_read & unsaved.registers) || instruction->opens_window ||
           instruction->closes_window;
}

/** Call before such an instruction, so that the changes which follow are its own. */
void prepare_for_saves(struct chain *chain, const struct instruction *instruction);

/** The instruction has just run, and its changes are the journal's from `since` on. */
void note_saves(struct chain *chain, const struct instruction *instruction, size_t since);

/** True if the running function has saved something on the stack between `sp` and its caller's. */
bool has_saves_above(const struct chain *chain, uint64_t sp);
