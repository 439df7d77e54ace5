/* One unwinder checked at the stops of one trace. */
#pragma once

#include "harness/judge/finding.h"
#include "harness/run/loaded_scenario.h"
#include "harness/run/shared_records.h"

#include <stdatomic.h>

enum {
    /** A case's later findings get no short replay: each try opens the unwinder on all the code. */
    SHORT_REPLAY_LIMIT = 1000
};

/** Holds no pointers, so it can be passed between processes as bytes. */
struct tally {
    struct counts counts;
    /** The unwinder dies or hangs so widely that later traces are not worth trying. */
    bool is_hopeless;
    bool failed;
    struct error error;
    /** The bytes of records that follow the findings. */
    size_t shared_records_size;
    size_t finding_count;
    /** In order of their first stops. */
    struct finding findings[];
};

static inline size_t tally_size(size_t finding_count)
{
    return sizeof(struct tally) + finding_count * sizeof(struct finding);
}

struct check {
    struct loaded_scenario *loaded;
    const struct unwinder *unwinder;
    struct trace *trace;
    /** Of the jumps that the trace takes, if there is a baseline. */
    uint64_t path_hash;
    enum level level;
    /** Says which findings are known. */
    const struct test_case *test;
    /** For each of the image's notes, whether stops under it are left out. NULL if none is. */
    const bool *left_out;
    /** The whole scenario has a tag that is left out. */
    bool leaves_out_all;
    /** By key, findings from earlier traces. They need no explanation or replay again. */
    const struct map *earlier;
    const struct record_index *earlier_records;
    /** Unless it is NULL, only the first new finding of this kind gets a short replay. */
    const struct finding_kind *replayed_kind;
    /** Counts stops as they are walked, for a progress line. */
    _Atomic uint64_t *progress;
};

/** Writes a tally to `output`. Returns false if it cannot. */
bool check_trace(const struct check *check, int output);
