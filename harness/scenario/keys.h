/* Reading a mapping by a table of its keys. */
#pragma once

#include "harness/scenario/value.h"

enum {
    KEY_LIMIT = 32
};

struct key {
    const char *name;
    /** Stores the value in the `target` that read_keys() was given. */
    bool (*read)(struct reader *reader, const struct node *value, void *target);
    /** Another key of the table that must not be given with this one, or NULL. */
    const char *excludes;
    /** Another key of the table that must be given with this one, or NULL. */
    const char *needs;
    bool is_required;
    /** Another key of the table that lifts `excludes`, or NULL. */
    const char *unless;
};

/**
 * Reads the values that are present, in the table's order, so a key may rely on those above it.
 * Follows merge keys (`<<`). `keys` has at most KEY_LIMIT entries, then one with no name.
 */
bool read_keys(struct reader *reader, const struct node *mapping, const struct key *keys,
               void *target);

/** Fails unless `node` is a mapping. */
bool require_mapping(struct reader *reader, const struct node *node);

bool is_merge_key(const struct node *key);
