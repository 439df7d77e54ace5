/* Counts by key, which a worker keeps beside its findings and a case sums over its traces. */
#pragma once

#include "harness/terms/terms.h"
#include "support/alloc.h"
#include "support/map.h"
#include "support/text.h"

#include <stdbool.h>

enum record_kind {
    /** One pc of the finding whose key is `owner`. */
    RECORD_FAILING_PC,
    /** Its text is a name, a label or "", and a line "OFFSET\tINSTRUCTION\tRULE" for each
     * instruction. */
    RECORD_FUNCTION,
    /* Walks with one verdict and one set of findings, from one instruction of the function whose
       key is `owner`. The text is a line of the findings' keys, that instruction's line, and a
       sample of the first walk. */
    RECORD_PASSING_WALKS,
    RECORD_FAILING_WALKS,
    /** Of the finding whose key is `owner`: see samples_add_history(). */
    RECORD_HISTORY,
    RECORD_KIND_COUNT,
};

/** Holds no pointers, so it can be passed between processes as bytes. */
struct record {
    uint64_t key;
    uint64_t owner;
    uint64_t count;
    enum record_kind kind;
    enum verdict verdict;
    /** Of a failing pc, in its function. */
    uint32_t offset;
    /** In bytes, with its text and the padding up to the next record. */
    uint32_t size;
    /* Of the first of its walks, as in a finding, but within the trace. */
    uint32_t ordinal;
    uint32_t opened_at;
    char text[];
};

/** Records by key, in the order of their coming. Zero is valid. */
struct record_index {
    VECTOR(struct record *) all;
    struct map by_key;
    size_t counts[RECORD_KIND_COUNT];
};

/** Adds a copy of `record`, or else its count to an earlier one. Returns true if it is new. */
bool records_absorb(struct record_index *records, const struct record *record);
/** Releases what records_absorb() made. */
void records_deinit(struct record_index *records);

/** Records in shared memory, where they outlive a worker. */
struct shared_records {
    size_t *used;
    char *bytes;
    /** Each process has its own: see shared_records_index(). */
    struct record_index index;

    /* Private. */
    size_t indexed;
    size_t room;
};

void shared_records_init(struct shared_records *shared_records, bool holds_texts);
void shared_records_deinit(struct shared_records *shared_records);

/** Brings this process's index up to date. */
const struct record_index *shared_records_index(struct shared_records *shared_records);

/** NULL if there is none. */
struct record *shared_records_find(struct shared_records *shared_records, uint64_t key);

/** Adds a record with a new key. `text` may be NULL, and is left out if room is short. */
struct record *shared_records_add(struct shared_records *shared_records,
                                  const struct record *record, const struct text *text);
