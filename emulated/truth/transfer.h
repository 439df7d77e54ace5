/* Does to the chain what a transfer of control did. */
#pragma once

#include "emulated/truth/chain.h"

/** The guest has just arrived at the target of the instruction at `from`. */
bool follow_transfer(struct chain *chain, const struct site *from, struct error *error);

/** Call after an instruction that is no transfer. */
void follow_plain_instruction(struct chain *chain);
