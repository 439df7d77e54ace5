/* A YAML document as a tree that remembers where each value was written. */
#pragma once

#include "support/arena.h"
#include "support/error.h"

#include <stdint.h>

enum {
    YAML_SIZE_LIMIT = 16 << 20,
    YAML_NESTING_LIMIT = 32,
    /** Counted as if every alias were written out. Long text counts as several values. */
    YAML_VALUE_LIMIT = 4000000,
};

enum node_kind {
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAPPING,
};

/** An alias is its anchor's node again, so nodes may be shared. They never form a cycle. */
struct node {
    enum node_kind kind;
    /** A scalar without quotes, or a collection in [ ] or { }. */
    bool is_plain;
    bool is_flow;
    /** A scalar in a block after '|', whose lines each had `indent` spaces before them. */
    bool is_literal;
    unsigned indent;
    /** A plain scalar that a comment ends. */
    bool precedes_comment;
    struct place place;
    /** A scalar's text, which holds no NUL; else "". */
    const char *text;
    /** A mapping's items are its keys and values in turn. Every key is a scalar. */
    const struct node *const *items;
    size_t count;
};

/** Parses exactly one document. `path` must outlive the nodes. */
bool node_parse(const struct node **root, struct arena *arena, const char *path,
                const uint8_t *bytes, size_t size, struct error *error);

/** The same for a `kind` of file, such as "baseline", that may be empty: the root is then NULL. */
bool node_parse_optional(const struct node **root, struct arena *arena, const char *kind,
                         const char *path, const uint8_t *bytes, size_t size, struct error *error);

/** Nothing was written, or `~`, or `null`. */
bool node_is_null(const struct node *node);
