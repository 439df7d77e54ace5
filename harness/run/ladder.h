/* What a port of an unwinder has to get right, in the order in which it is best written. */
#pragma once

#include "emulated/arch/arch.h"

enum {
    RUNG_SCENARIO_LIMIT = 8
};

struct rung {
    const char *name;
    /** What to write next, for one who fails here. */
    const char *advice;
    /** As YAML, simplest first, and ending in NULL. With none, it has the architecture's traps. */
    const char *scenarios[RUNG_SCENARIO_LIMIT + 1];
};

extern const struct rung ladder[];
extern const size_t rung_count;
/** For an unwinder that reads Windows's tables. */
extern const struct rung win64_ladder[];
extern const size_t win64_rung_count;

/** For an unwinder that reads the format. */
struct format_rung {
    const struct table_writer *writer;
    struct rung rung;
};

/** Ends in one with no writer. */
extern const struct format_rung format_ladder[];

const char *const *rung_scenarios(const struct rung *rung, const struct arch *arch);
