/* A time at which work is to end. In shared memory, one process can end that of others. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/** Zeroed, it never passes. */
struct deadline {
    /** By CLOCK_MONOTONIC. */
    _Atomic uint64_t milliseconds;
};

/** Has it pass so long from now, unless it would sooner. A signal handler may call this. */
void deadline_advance(struct deadline *deadline, uint64_t milliseconds);

/** False for NULL. */
bool deadline_has_passed(const struct deadline *deadline);
