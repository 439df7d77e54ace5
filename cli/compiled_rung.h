/* The rung of `port` that runs the bundled programs. */
#pragma once

#include "harness/host/unwinder.h"
#include "harness/run/ladder.h"
#include "support/arena.h"

/** It has no scenario if no program was compiled for `arch`. Its texts are put in `arena`. */
bool compiled_rung(struct rung *rung, const struct arch *arch, const struct declaration *declares,
                   struct arena *arena, struct error *error);
