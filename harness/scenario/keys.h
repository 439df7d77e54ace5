/* Reading and writing a mapping by a table of its keys. */
#pragma once

#include "emulated/synth/key.h"
#include "harness/scenario/emitter.h"
#include "harness/scenario/value.h"

/** Reads the values that are present, each later than those in its `after`. Follows `<<`. */
bool read_keys(struct reader *reader, const struct node *mapping, const struct key *keys,
               void *target);
/** Reads one value by the key's type and form, whatever hook it has. */
bool read_field(struct reader *reader, const struct node *value, const struct key *key,
                void *target);

/** Adds the key and its value to the open mapping, unless that is the default. */
void write_key(struct emitter *emitter, const struct key *key, const void *target);
/** The same by the key's type and form, whatever hook it has. */
void write_field(struct emitter *emitter, const struct key *key, const void *target);
/** Adds a whole mapping. */
void write_keys(struct emitter *emitter, enum collection_style style, const struct key *keys,
                const void *target);
/** Adds `key` and a list of mappings, one for each of `count` structs of `size` bytes. */
void write_items(struct emitter *emitter, const char *key, enum collection_style style,
                 const struct key *keys, const void *items, size_t count, size_t size);
/** Adds nothing if there are none. */
void write_names(struct emitter *emitter, const char *key, const struct name *names, size_t count);

/** Fails unless `node` is a mapping. */
bool require_mapping(struct reader *reader, const struct node *node);

bool is_merge_key(const struct node *key);
