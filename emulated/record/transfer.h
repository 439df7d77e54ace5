/* What a transfer of control did to the chain, judged by where it went and the sp it left. */
#pragma once

#include "emulated/record/chain.h"

/** The machine has just arrived at the target of the instruction at `from`. */
bool follow_transfer(struct chain *chain, const struct site *from, struct error *error);

/** Call after an instruction that is no transfer. */
void follow_plain_instruction(struct chain *chain);
