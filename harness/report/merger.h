/* Puts the JSON reports of shards, and of whole runs, together. */
#pragma once

#include "harness/report/report.h"

struct merger {
    /** As they were read. They own what the cases point to. */
    struct report *reports;
    size_t report_count;
    /** Of all reports, with each run's in the order that it would have had undivided. */
    VECTOR(struct case_result) cases;
};

/** Fails if a shard is missing, repeated or stale. Deinit `merger` either way. */
bool merge_reports(struct merger *merger, const char *const *paths, size_t count,
                   struct error *error);
void merger_deinit(struct merger *merger);
