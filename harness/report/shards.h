/* Parts of one run, and how a report says which part it is. */
#pragma once

#include "harness/run/settings.h"

/** Part `index`, from 1, of `count`. Zero is a run that is not divided. */
struct shard {
    unsigned index;
    unsigned count;
    /** Equal for the shards of one run. */
    const char *run;
    /** Equal too, unless one is left over from other builds of the unwinders or programs. */
    const char *builds;
    /** What the whole run was asked to try, and so must have a case of. */
    const char **unwinders;
    size_t unwinder_count;
    const char **arches;
    size_t arch_count;
};

/** Files are dealt out in turn, by their positions in the whole run. */
static inline bool shard_has(struct shard shard, size_t position)
{
    return shard.count == 0 || position % shard.count + 1 == shard.index;
}

/** Fills in all but `index`, `count` and `builds`. */
void shard_describe(struct shard *shard, struct arena *arena, const struct settings *settings,
                    const char *const *files, size_t file_count);
