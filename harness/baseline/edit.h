/* Changes a baseline's text line by line, so that comments and layout stay as they were typed. */
#pragma once

#include "harness/baseline/baseline.h"

/** What to do with one entry. Zero leaves it alone. */
struct entry_edit {
    bool is_removed;
    /** Its new count, or 0. */
    uint32_t pcs;
    /** Its new `at` and `registers`, or NULL. */
    const char *offsets;
    const char *registers;
    /** New entries to put after it, each a line "{...}". */
    struct text additions;
};

static inline bool edit_changes_values(const struct entry_edit *edit)
{
    return edit->pcs || edit->offsets || edit->registers;
}

/**
 * `edits` has one for each entry, and one more for additions at the end. Adds the new file to
 * `result`, and counts what it did. Fails unless that reads back with every other entry unchanged.
 */
bool baseline_edit(struct text *result, const struct baseline *baseline,
                   const struct entry_edit *edits, struct baseline_changes *changes,
                   struct error *error);

/** A top-level key whose value updates write. */
struct written_section {
    /** In the file, or NULL if it is not there yet. */
    const struct node *key;
    /** The comment that goes above a new one. */
    const char *heading;
    struct text text;
};

/**
 * Adds the file, which has `known`, to `result` with this section. A comment in the old one stays
 * with its line, or in its place if that line has gone.
 */
bool baseline_replace_section(struct text *result, const struct baseline *baseline,
                              const struct written_section *section, struct error *error);

/** True if `result` is a baseline with just these edits made. */
bool baseline_reads_back(const struct text *result, const struct baseline *baseline,
                         const struct entry_edit *edits, const struct baseline_changes *changes);
