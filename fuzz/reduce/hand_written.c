/* Moves that shorten unwind rules and assembly text that were given by hand. */
#include "fuzz/reduce/candidate.h"

#include <string.h>

enum {
    /** The longest run of bytes that is taken for one unwind instruction. */
    RULE_SIZE_LIMIT = 4,
    /** Longer rules are only cut in halves and quarters. */
    SHORT_RULES_SIZE = 24,
};

static void cut_out(struct candidate *candidate, struct variants *variants, struct range range)
{
    struct variant variant = *variants->items;
    char *text = arena_copy(candidate->arena, variant.text, variant.size);
    memmove(text + range.start, text + range.end, variant.size - range.end + 1);
    variant.text = text;
    variant.size -= range.end - range.start;
    variants->items = arena_copy(candidate->arena, &variant, sizeof variant);
}

/** Instructions may begin anywhere, so short rules are also cut at every byte. */
static bool nth_byte_range(size_t size, size_t *n, struct range *range)
{
    if (nth_range(size, n, range))
        return true;
    size_t per_start = RULE_SIZE_LIMIT + 1;
    size_t count = size <= SHORT_RULES_SIZE ? size * per_start : 0;
    if (*n >= count) {
        *n -= count;
        return false;
    }
    size_t start = *n / per_start;
    size_t length = *n % per_start;
    if (length == 0)
        *range = (struct range){0, start};
    else
        *range =
            (struct range){start, length == 1 || start + length > size ? size : start + length};
    return true;
}

/** With other blames, spoiling the tables would make a new fault with the same symptom. */
static bool may_spoil_tables(const struct candidate *candidate)
{
    return candidate->scenario.level == LEVEL_SAFE ||
           strcmp(candidate->probed->symptom.blame, blame_names[BLAME_UNWINDER]) == 0;
}

bool drop_rule_bytes(struct candidate *candidate, size_t n)
{
    for (size_t i = 0;
         may_spoil_tables(candidate) && i < candidate->scenario.program.function_count; i++) {
        struct function *function = &candidate->functions[i];
        struct range range;
        bool has_own_rules =
            function->unwind_info == UNWIND_INFO_BYTES &&
            (!is_hand_written(function) || candidate->scenario.level == LEVEL_SAFE);
        if (has_own_rules && nth_byte_range(function->rules.items->size, &n, &range)) {
            cut_out(candidate, &function->rules, range);
            return true;
        }
    }
    return false;
}

static size_t line_start(const char *text, size_t line)
{
    size_t offset = 0;
    for (; text[offset] && line > 0; offset++)
        line -= text[offset] == '\n';
    return offset;
}

bool drop_assembly_lines(struct candidate *candidate, size_t n)
{
    for (size_t i = 0;
         may_spoil_tables(candidate) && i < candidate->scenario.program.function_count; i++) {
        struct variants *assembly = &candidate->functions[i].assembly;
        const char *text = assembly->count ? assembly->items->text : "";
        size_t lines = 0;
        for (const char *letter = text; *letter; letter++)
            lines += *letter == '\n';
        struct range range;
        if (nth_range(lines, &n, &range)) {
            cut_out(candidate, assembly,
                    (struct range){line_start(text, range.start), line_start(text, range.end)});
            return true;
        }
    }
    return false;
}
