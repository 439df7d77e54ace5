#include "harness/baseline/edit.h"

#include <string.h>

static bool is_same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/** A block at the very end of a file gains a line break when an entry is put after it. */
static bool is_same_reason(const char *old, const char *new)
{
    return is_same_text(old, new) || (old && new &&strncmp(old, new, strlen(old)) == 0 &&
                                      strcmp(new + strlen(old), "\n") == 0);
}

static bool are_same_names(const struct name *a, size_t a_count, const struct name *b,
                           size_t b_count)
{
    for (size_t i = 0; i < a_count && i < b_count; i++)
        if (!is_same_text(a[i].text, b[i].text))
            return false;
    return a_count == b_count;
}

static bool is_same_known(const struct known *a, const struct known *b)
{
    return are_same_names(a->unwinders, a->unwinder_count, b->unwinders, b->unwinder_count) &&
           memcmp(a->arches, b->arches, sizeof a->arches) == 0 && a->verdict == b->verdict &&
           a->diagnosis == b->diagnosis && a->distance == b->distance && a->blame == b->blame &&
           is_same_reason(a->why, b->why);
}

static bool is_same_entry(const struct baseline_entry *a, const struct baseline_entry *b,
                          const struct entry_edit *edit)
{
    return is_same_known(&a->common.known, &b->common.known) &&
           are_same_names(a->common.functions, a->common.function_count, b->common.functions,
                          b->common.function_count) &&
           is_same_text(a->scenario, b->scenario) && is_same_text(a->code, b->code) &&
           is_same_text(a->options, b->options) && is_same_reason(a->link, b->link) &&
           a->is_fixed == b->is_fixed && b->pcs == (edit->pcs ? edit->pcs : a->pcs) &&
           is_same_text(b->offsets, edit->offsets ? edit->offsets : a->offsets) &&
           is_same_text(b->registers, edit->registers ? edit->registers : a->registers);
}

static size_t count_lines(const struct text *text)
{
    size_t count = 0;
    for (size_t i = 0; i < text->length; i++)
        count += text->bytes[i] == '\n';
    return count;
}

bool baseline_reads_back(const struct text *result, const struct baseline *baseline,
                         const struct entry_edit *edits, const struct baseline_changes *changes)
{
    struct baseline again;
    struct error ignored;
    bool ok =
        baseline_parse(&again, baseline->path, text_string(result), result->length, &ignored) &&
        again.count == baseline->count + changes->added - changes->removed;
    for (size_t i = 0, place = 0; ok && i < baseline->count; i++) {
        const struct baseline_entry *entry = &baseline->entries[i];
        if (!edits[i].is_removed)
            ok = is_same_entry(entry, &again.entries[place++], &edits[i]);
        place += count_lines(&edits[i].additions);
    }
    baseline_deinit(&again);
    return ok;
}
