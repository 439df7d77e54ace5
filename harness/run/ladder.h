/* What a port of an unwinder has to get right, in the order in which it is best written. */
#pragma once

#include <stddef.h>

enum {
    RUNG_SCENARIO_LIMIT = 8
};

struct rung {
    const char *name;
    /** What to write next, for one who fails here. */
    const char *advice;
    /** As YAML, simplest first. Ends in NULL. Those that an architecture cannot run are left out.
     */
    const char *scenarios[RUNG_SCENARIO_LIMIT + 1];
};

extern const struct rung ladder[];
extern const size_t rung_count;
