/* Where a function puts its caller's registers and its return address, as the execution shows. */
#pragma once

#include "emulated/truth/chain.h"

/** The instruction has just run, and its changes are the journal's from `since` on. */
void note_saves(struct chain *chain, const struct instruction *instruction, size_t since);

/** True if the running function has saved something on the stack between `sp` and its caller's. */
bool has_saves_above(const struct chain *chain, uint64_t sp);
