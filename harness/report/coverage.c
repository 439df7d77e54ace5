#include "harness/report/coverage.h"

#include "harness/report/json.h"

enum {
    FUNCTION_LIMIT_IN_BRIEF = 4,
    GAP_LIMIT_IN_BRIEF = 6,
};

static void add_function(struct text *text, const json_t *function, bool in_full)
{
    const json_t *gaps = json_object_get(function, "never_reached");
    size_t count = json_array_size(gaps);
    size_t shown = in_full || count < GAP_LIMIT_IN_BRIEF ? count : GAP_LIMIT_IN_BRIEF;
    text_add(text, "   %s: %lu of %lu instructions ran", json_text_at(function, "function"),
             json_count_at(function, "ran"), json_count_at(function, "instructions"));
    for (size_t i = 0; i < shown; i++) {
        uint64_t first = json_count_at(json_array_get(gaps, i), "first_offset");
        uint64_t last = json_count_at(json_array_get(gaps, i), "last_offset");
        text_add(text, "%s+0x%lx", i ? ", " : "; never reached: ", first);
        if (last != first)
            text_add(text, "..+0x%lx", last);
    }
    if (shown < count)
        text_add(text, " and %zu more", count - shown);
    text_add(text, "\n");
}

void add_coverage(struct text *text, const json_t *functions, bool in_full)
{
    size_t count = json_array_size(functions);
    size_t shown = in_full || count < FUNCTION_LIMIT_IN_BRIEF ? count : FUNCTION_LIMIT_IN_BRIEF;
    for (size_t i = 0; i < shown; i++)
        add_function(text, json_array_get(functions, i), in_full);
    if (shown < count)
        text_add(text, "   (%zu functions ran in all; -v lists each)\n", count);
}
