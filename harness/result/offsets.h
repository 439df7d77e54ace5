/*
 * The text of `at`, which says where in its function a finding is: "9f3a01c3 0 4 1c". The offsets
 * follow a hash of the function's code hash and the run's path, and hold only while that is the
 * same. Other code has other offsets, and another path through it may reach other pcs.
 */
#pragma once

#include "harness/judge/finding.h"
#include "support/arena.h"

/** Stands for no offsets, until an update has some. */
#define UNKNOWN_OFFSETS "unknown"

/** NULL if the finding has no code hash, or too many pcs. */
const char *offsets_of(struct arena *arena, const struct finding *finding, uint64_t path);

bool offsets_are_valid(const char *text);

/** True if the two have the same hash. */
bool offsets_are_comparable(const char *known, const char *now);

/** True if the two are comparable, and `now` has an offset that `known` lacks. */
bool offsets_have_moved(const char *known, const char *now, uint64_t *offset);
