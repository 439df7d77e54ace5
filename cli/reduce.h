/* The steps of `reduce`, which `report` takes too. */
#pragma once

#include "cli/options.h"
#include "fuzz/reduce/reduce.h"

/**
 * Reduces on the first architecture where the scenario fails, for a file at `out`, which may be
 * NULL. Deinit `reduction` either way.
 */
bool reduce_for_file(struct reduction *reduction, struct options *options,
                     const struct scenario *scenario, const char *out, struct error *error);

/**
 * Writes the result to `out`, or if that is NULL prints it. `program`, unless NULL, is a copy to
 * name in place of a real program. `rest` gets what the file cannot say of the launch.
 */
bool write_reduction(const struct reduction *reduction, struct options *options, const char *out,
                     const char *program, struct launch_spec *rest, struct error *error);
