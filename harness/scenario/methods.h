/* A function's keys that concern its source and its runtime: reading them, and writing them. */
#pragma once

#include "harness/scenario/emitter.h"
#include "harness/scenario/value.h"

/** Reads `frame` as one of `native`, which ends in NULL, or as a runtime's shape. */
bool read_shape(struct reader *reader, const struct node *value, const char *const *native,
                struct function *function);

/* For a table of keys whose target is a `struct function`, after `frame` and in this order. */
bool read_method(struct reader *reader, const struct node *value, void *target);
bool read_bci(struct reader *reader, const struct node *value, void *target);
bool read_locals(struct reader *reader, const struct node *value, void *target);
bool read_inlined(struct reader *reader, const struct node *value, void *target);
bool read_with(struct reader *reader, const struct node *value, void *target);

/** Adds those five keys to the open mapping. */
void write_source_keys(struct emitter *emitter, const struct function *function);
