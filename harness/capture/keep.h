/* Cuts a core down to what walks read. */
#pragma once

#include "harness/run/loaded_scenario.h"

/**
 * Has the settings' unwinders walk the scenario's core, with its damage and without, and fills
 * `kept` with only the bytes and registers that they and the judge read, or that `also` has.
 * `also` may be NULL. `kept` shares the rest with the scenario's core.
 */
bool capture_keep_reads(struct capture *kept, struct arena *arena, const struct scenario *scenario,
                        const struct settings *settings, const struct capture *also,
                        struct error *error);
