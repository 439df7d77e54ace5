/* A function's keys that concern its source and its runtime. */
#pragma once

#include "emulated/synth/key.h"
#include "emulated/synth/runtime.h"

extern const struct key local_keys[], scope_keys[];

/** The values of `frame`: the native shapes, then each runtime's. */
const char *frame_word(size_t index);
/** Fills a zeroed array of RUNTIME_KEY_LIMIT + 1 with the keys under `with`. */
void runtime_table(const struct runtime *runtime, struct key *table);

/* Their target is a function. Its own scope has the keys of `scope_keys`, written as one. */
key_reader read_frame, read_own_scope, read_inlined, read_with;
key_writer write_frame, write_own_scope, write_inlined, write_with;
