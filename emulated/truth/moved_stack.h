/* Stacks that a runtime moves: to another address, as Go does to make one grow, or thread. */
#pragma once

#include "emulated/truth/landing.h"

/**
 * A frame, of any thread, that waits at the target, and whose callers' return addresses lie above
 * the new sp.
 */
struct landing seek_moved_frame(const struct transfer_facts *facts);

/** Moves `frame` to `sp`, and its callers as far. It must not be in a suspended chain. */
void move_frames(struct chain *chain, struct true_frame *frame, uint64_t sp);
