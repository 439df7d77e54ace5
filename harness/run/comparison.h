/* What the other unwinders of a run answer where one of them fails. */
#pragma once

#include "harness/run/check.h"

/**
 * Fills in the finding's `side_by_side`. `steps` are the walks that the check's own unwinder needs
 * to show it again, the last of which the others walk too.
 */
void compare_unwinders(const struct check *check, const size_t *steps, size_t count,
                       struct finding *finding);
