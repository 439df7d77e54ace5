/*
 * A baseline's `fuzzed`: how far an unwinder fell short in each of the fuzzer's first programs when
 * it was last updated. Updates write all of it.
 */
#pragma once

#include "harness/scenario/value.h"
#include "support/alloc.h"
#include "support/text.h"

enum {
    FUZZED_BLOCK_LENGTH = 100,
    /** Later programs are not recorded. */
    FUZZED_PROGRAM_LIMIT = 10000,
};

/** Consecutive programs. */
struct fuzzed_block {
    /** Of all its programs, so that it holds for no others. */
    uint64_t hash;
    /** How many of them were tried. */
    size_t count;
    /** As in struct trial. */
    uint64_t shortfalls[FUZZED_BLOCK_LENGTH];
};

struct fuzzed_record {
    /** As unwinder_identity() gives it. */
    const char *unwinder;
    /** Those that chose the programs. */
    const char *options;
    /** How many entries the unwinder then had for `fuzz::`. */
    uint64_t causes;
    const struct fuzzed_block *blocks;
    size_t block_count;
};

/** Zero is valid. Free `all.items`. */
struct fuzzed_records {
    VECTOR(struct fuzzed_record) all;
};

bool fuzzed_read(struct fuzzed_records *records, struct reader *reader, const struct node *value);

/** Adds the key `fuzzed` and its value. */
bool fuzzed_write(const struct fuzzed_records *records, struct text *text, struct error *error);

/** NULL if there is none. */
struct fuzzed_record *fuzzed_find(const struct fuzzed_records *records, const char *unwinder,
                                  const char *options);

/** Adds to `record` what `old` says of the programs that it lacks. The blocks go in `arena`. */
void fuzzed_keep_the_rest(struct fuzzed_record *record, const struct fuzzed_record *old,
                          struct arena *arena);

/** It takes the place of one with its unwinder and options. Returns false if that was the same. */
bool fuzzed_put(struct fuzzed_records *records, const struct fuzzed_record *record);
