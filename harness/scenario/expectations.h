/* The `expect` and `known` keys of a scenario. Its functions must have been read already. */
#pragma once

#include "harness/scenario/keys.h"
#include "harness/scenario/scenario.h"

extern const struct key expect_keys[], known_keys[];

/* Their target is a scenario. */
key_reader read_expect, read_known;
key_writer write_expect, write_known;

/** An item of `known` as it was written. It stands for one `struct known` for each function. */
struct known_entry {
    /** Its `function` is not set. */
    struct known known;
    const struct name *functions;
    size_t function_count;
};

/** The readers of `more_keys`, which may be NULL, are given `entry` as their target. */
bool read_known_entry(struct reader *reader, const struct node *node, const struct key *more_keys,
                      struct known_entry *entry);

/** An item that names no function. */
bool read_known_anywhere(struct reader *reader, const struct node *node, struct known *known);
