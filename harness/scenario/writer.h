/* A scenario as YAML, in the style of those written by hand. */
#pragma once

#include "harness/scenario/scenario.h"
#include "support/text.h"

/**
 * Adds a document that reads back as the same scenario. Defaults are left out. `program_path` is
 * written as it is, so it must be right from where the text will be. Fails, and adds nothing, only
 * if some text is not UTF-8.
 */
bool scenario_write(struct text *yaml, const struct scenario *scenario, struct error *error);
