/* Reduces a generated program with the unwinder in the reducer's own process. */
#pragma once

#include "fuzz/reduce/reduce.h"

/**
 * As reduce(), but several times faster, as no candidate needs processes of its own. The result is
 * confirmed as `run` would. If it is not, or the unwinder dies on the way, reduce() does the work.
 */
bool quick_reduce(struct reduction *reduction, const struct scenario *scenario,
                  const struct arch *arch, const struct settings *settings, struct symptom wanted,
                  const struct deadline *deadline, struct error *error);
