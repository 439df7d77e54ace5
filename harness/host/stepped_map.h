/*
 * A core's memory at its own addresses, for unwinders that follow raw pointers. Which bytes they
 * read must be known, to keep those and to notice any that were dropped. So the pages are closed:
 * a read faults, gets its bytes from the map's pager, and runs as a single step.
 */
#pragma once

#include "harness/damage/damage.h"

/** Reserves the addresses. Fails with ERROR_UNSUPPORTED if the host cannot, or cannot step. */
bool stepped_map_show(const struct snapshot *snapshot, struct error *error);

/** Lets the unwinder have these whole pages as its stack, until the next call. May be empty. */
void stepped_map_lend_stack(struct span stack);

/**
 * Calls the unwinder with the memory readable. `damage` may be NULL. If it reads bytes that were
 * dropped, the call is abandoned and they are returned; otherwise the result is empty.
 */
struct span stepped_map_call(void (*function)(void), const struct damage *damage);
