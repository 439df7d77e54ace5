/* One walk by an unwinder that runs inside the guest. */
#pragma once

#include "emulated/library/in_guest_walker.h"
#include "harness/host/session.h"

/** A descriptor's walk(). `state` is an in-guest walker, and `walk` is part of a session. */
enum truestack_ending guest_walk(void *state, struct truestack_walk *walk);

/** A signal frame holds every register, so one that is withheld keeps its true value. */
struct registers damaged_registers(const struct stop *stop);
