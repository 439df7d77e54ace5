/* Reducing a scenario that was imported from a core. */
#pragma once

#include "fuzz/reduce/candidate.h"

/**
 * Keeps only what the settings' one unwinder and the reference read, and the modules that hold
 * any of it or a frame. Returns false if there is no such cut to make.
 */
bool trim_core(struct candidate *candidate, const struct settings *settings);
