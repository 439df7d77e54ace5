/* Replaces the `core` of a scenario's text, and leaves the user's keys and comments as they are. */
#pragma once

#include "support/error.h"
#include "support/text.h"

/**
 * Adds to `result` the file at `path` with the `core` of `fresh`, which scenario_write() made. A
 * comment inside `core` stays with its key, frame, module or address.
 */
bool scenario_rewrite_core(struct text *result, const char *path, const struct text *fresh,
                           struct error *error);
