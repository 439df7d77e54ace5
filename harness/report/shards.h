/* Parts of one run, and putting their JSON reports together again. */
#pragma once

#include "harness/run/settings.h"

#include <jansson.h>

/** Part `index`, from 1, of `count`. Zero is a run that is not divided. */
struct shard {
    unsigned index;
    unsigned count;
};

/** Files are dealt out in turn, by their positions in the whole run. */
static inline bool shard_has(struct shard shard, size_t position)
{
    return shard.count == 0 || position % shard.count + 1 == shard.index;
}

/** The `shard` member of a report. Each of that report's cases also needs a `position`. */
json_t *shard_to_json(struct shard shard, const struct settings *settings, const char *const *files,
                      size_t file_count);

struct merger {
    /** Of all reports, with each run's in the order that it would have had undivided. */
    json_t *cases;
    /** The `shard` member of one report of each divided run. */
    json_t *runs;
    /** The errors that belong to no case, as strings. */
    json_t *problems;
};

/** Fails if a shard is missing or repeated. Deinit `merger` either way. */
bool merge_reports(struct merger *merger, const char *const *paths, size_t count,
                   struct error *error);
void merger_deinit(struct merger *merger);
