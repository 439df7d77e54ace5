/* `call` and its `args`: one function of a library, and what it is given. */
#pragma once

#include "harness/scenario/value.h"

enum {
    BUFFER_SIZE_LIMIT = 64 << 20,
};

enum argument_kind {
    ARGUMENT_NUMBER,
    /** The address of `number` bytes of a pattern that has no zero. */
    ARGUMENT_PATTERN,
    /** The address of `number` bytes: `bytes`, or zeros if that is NULL. */
    ARGUMENT_BYTES,
    /** The address of one of the scenario's functions, or else of a symbol of the library. */
    ARGUMENT_SYMBOL,
};

struct argument {
    enum argument_kind kind;
    uint64_t number;
    const uint8_t *bytes;
};

/** Parses "3", "-1", "buf:64", "zero:64", "str:TEXT", "hex:00ff" or a name. */
bool argument_parse(struct argument *argument, struct arena *arena, struct name text,
                    struct error *error);

struct call_spec {
    /** A symbol or an address. Its `text` is NULL if there is no call. */
    struct name function;
    const struct name *args;
    size_t arg_count;
    /** The text that `args` were split from, or NULL. */
    const char *list;
};

/** Sets the arguments from a text such as "buf:64,3", and checks each. */
bool call_spec_split(struct call_spec *call, struct arena *arena, struct name text,
                     struct error *error);

/** Reads a list of arguments, or one text with commas. */
bool read_call_args(struct reader *reader, const struct node *value, struct call_spec *call);

/** --call replaces a scenario's function and arguments, and --args alone only the arguments. */
struct call_spec call_spec_choose(struct call_spec written, struct call_spec asked);
