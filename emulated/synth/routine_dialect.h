/* Which words of the chosen dialects a routine can really be given. */
#pragma once

#include "emulated/synth/unit.h"

/** How many bytes to leave before a synthesised function, for its FDE to begin at. */
uint32_t routine_lead(const struct unit *unit, const struct function *function);
/** Its function's and its module's words, less those that would be invalid or have no effect. */
uint64_t routine_dialect(const struct unit *unit, const struct routine *routine);
