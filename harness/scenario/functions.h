/* The `functions` key of a scenario. */
#pragma once

#include "emulated/synth/key.h"

/** `function_keys`, with the hooks and nested tables of those that need them. */
const struct key *function_table(void);

/* Their target is a scenario. */
key_reader read_functions;
key_writer write_functions;
