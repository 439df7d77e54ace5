/* Properties of signals, damage and the slot map. Quick tests try a few seeds, long ones many. */
#pragma once

#include "helpers/probe.h"

/** With a signal on every instruction of a random program, `cfi` is exact and loses nothing. */
void try_signals(uint64_t seed);

/** `cfi` is honest on a random program under every failed read and every cut. */
void try_missing_memory(uint64_t seed);

/**
 * Random words or registers are altered, two on each architecture. Neither `cfi` nor `fp` may fail
 * for it. Returns how many of the edits applied.
 */
size_t try_alteration(uint64_t seed);

/**
 * At each stop of a scenario, on each architecture that builds it: no two frames claim a byte,
 * and each slot holds the true value. Returns how many slots it saw.
 */
size_t try_slots(const char *path);
