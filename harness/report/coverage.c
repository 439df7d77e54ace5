#include "harness/report/coverage.h"

enum {
    FUNCTION_LIMIT_IN_BRIEF = 4,
    GAP_LIMIT_IN_BRIEF = 6,
};

static void add_function(struct text *text, const struct function_coverage *function, bool in_full)
{
    size_t count = function->never_reached_count;
    size_t shown = in_full || count < GAP_LIMIT_IN_BRIEF ? count : GAP_LIMIT_IN_BRIEF;
    text_add(text, "   %s: %lu of %lu instructions ran", function->function, function->ran,
             function->instructions);
    for (size_t i = 0; i < shown; i++) {
        uint64_t first = function->never_reached[i].first;
        uint64_t last = function->never_reached[i].last;
        text_add(text, "%s+0x%lx", i ? ", " : "; never reached: ", first);
        if (last != first)
            text_add(text, "..+0x%lx", last);
    }
    if (shown < count)
        text_add(text, " and %zu more", count - shown);
    text_add(text, "\n");
}

void add_coverage(struct text *text, const struct case_result *result, bool in_full)
{
    size_t count = result->coverage_count;
    size_t shown = in_full || count < FUNCTION_LIMIT_IN_BRIEF ? count : FUNCTION_LIMIT_IN_BRIEF;
    for (size_t i = 0; i < shown; i++)
        add_function(text, &result->coverage[i], in_full);
    if (shown < count)
        text_add(text, "   (%zu functions ran in all; -v lists each)\n", count);
}
