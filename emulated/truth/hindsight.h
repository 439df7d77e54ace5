/*
 * How the calls that are still open at the end of a trace will end.
 *
 * Before the first such trace is walked, a fork of the recorder runs on to the end of the guest
 * with no walks. That first pass logs only the ends that are out of the ordinary, so what is kept
 * here does not grow with the calls that simply return.
 */
#pragma once

#include "emulated/truth/chain.h"

/** Zero is valid. */
struct hindsight {
    bool is_known;
    /** Bit masks of calls that never return, by their numbers over 64. */
    struct map unreturned;
    /** Of the other calls that were logged, by number. */
    struct map calls;
    /** In the order of their steps. Those before `next_jump` are past. */
    VECTOR(struct jump_outcome *) jumps;
    size_t next_jump;
    struct arena arena;
};

void hindsight_deinit(struct hindsight *hindsight);

enum pass {
    /** This is the child. It must run on, and then call end_first_pass(). */
    PASS_FIRST,
    /** The child has ended, and the hindsight is known. */
    PASS_SECOND,
    /** The guest runs away, or the child was lost. The error says which. */
    PASS_FAILED,
};

/** Returns twice, as fork() does. */
enum pass begin_first_pass(struct hindsight *hindsight, struct chain *chain, struct error *error);

/** `runaway` says how the guest ran away, or is NULL. */
_Noreturn void end_first_pass(struct chain *chain, const struct error *runaway);

/** Call between two traces. Writes into every open frame how its call will end. */
void hindsight_apply(struct hindsight *hindsight, struct chain *chain);
