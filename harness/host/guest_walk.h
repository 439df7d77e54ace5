/* One walk by an unwinder that runs inside the guest. */
#pragma once

#include "harness/host/session.h"

/** A descriptor's walk(). `state` is an in-guest walker, and `walk` is part of a session. */
enum truestack_ending guest_walk(void *state, struct truestack_walk *walk);

/** A signal frame holds every register, so one that is withheld keeps its true value. */
struct registers damaged_registers(const struct stop *stop);

/** Call it before the session of the last walk goes. */
void guest_walk_forget(void *state);

/**
 * Call it before using an answer's reads, while its stop lasts. A native walk has logged none, so
 * this emulates it.
 */
void guest_walk_log_reads(const struct answer *answer);
