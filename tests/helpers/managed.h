/* Checks that are the same for each runtime whose scenarios and reference walker have its name. */
#pragma once

#include "helpers/test.h"

/** A `broken:RUNTIME-NAME`, a scenario that catches it, and what is found. */
struct caught_defect {
    const char *name;
    const char *scenario;
    const char *arch;
    const char *diagnosis;
    const char *verdict;
};

/** With no `-u`, every scenario for `arch` passes, and there are at least 6. */
void assert_reference_passes(const char *runtime, const char *arch);

/** `scenarios` are paths. It is exact at calls, and gives up only where tables are to blame. */
void assert_exact_where_tables_say(const char *scenarios);

/** Also fails if `truestack list -v` has a defect of the runtime that is not among these. */
void assert_defects_are_caught(const char *runtime, const struct caught_defect *defects,
                               size_t count);

/** In the text of `show --format slots`: the address of the word with this label, and that word. */
uint64_t slot_address(const char *map, const char *label);
uint64_t slot_word(const char *map, const char *label);
