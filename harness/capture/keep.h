/* Cuts a core down to what walks need. */
#pragma once

#include "harness/run/loaded_scenario.h"

/**
 * Has the settings' unwinders walk the scenario's core, with its damage and without, and fills
 * `kept` with only what they and the judge read, and what `also` has, which may be NULL. A module
 * with no frame, a scratch register and a value that is not an address stay only if some walk ends
 * differently without them. `kept` shares the rest with the scenario's core.
 */
bool capture_keep_needs(struct capture *kept, struct arena *arena, const struct scenario *scenario,
                        const struct settings *settings, const struct capture *also,
                        struct error *error);
