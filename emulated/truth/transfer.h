/* Does to the chain what a transfer of control did. */
#pragma once

#include "emulated/truth/chain.h"

/** The guest has just arrived at the target of the instruction at `from`. */
bool follow_transfer(struct chain *chain, const struct site *from, struct error *error);

/** Call after an instruction that is no transfer. */
void follow_plain_instruction(struct chain *chain);

/**
 * Goes on in `frame`, which a signal interrupted, but at `target`. A handler that has left the old
 * pc as the return address has made a call, as Go's does to pre-empt a goroutine.
 */
bool follow_signal_return(struct chain *chain, struct true_frame *frame, uint64_t target,
                          struct error *error);
