/* Writes an imported scenario, and its modules beside it. */
#pragma once

#include "harness/scenario/capture.h"
#include "harness/scenario/scenario.h"
#include "support/text.h"

#define MODULE_FOLDER "modules"

/**
 * Modules that have no path yet go into MODULE_FOLDER, named by their contents, so that scenarios
 * share them and none replaces another. An update keeps the file's comments and
 * its other keys. `report`, which must be empty, gets a line for each file. On failure nothing new
 * is left behind.
 */
bool capture_save(const struct scenario *scenario, const char *path, bool is_update,
                  struct text *report, struct error *error);

/** A copy whose paths are right from `out`, which may be NULL for an unknown place. */
const struct capture *capture_moved_to(struct arena *arena, const struct capture *capture,
                                       const char *out);
