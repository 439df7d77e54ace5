/*
 * A baseline's `judged`: what each case was held to when it was last updated, so that less is a
 * regression though nothing is found. Updates write all of it.
 */
#pragma once

#include "harness/result/case_result.h"
#include "harness/run/settings.h"
#include "harness/scenario/value.h"
#include "support/map.h"

struct judged_record {
    /** As scenario_identity() gives it, and as the file spells it. */
    const char *scenario;
    const char *name;
    const struct arch *arch;
    /** As unwinder_identity() and options_identity() give them. */
    const char *unwinder;
    const char *options;
    struct judged judged;
    /** If it loses registers: how many it recovered, on the path with the hash `path`. Else 0. */
    uint64_t recovered;
    const char *path;
    unsigned line;
};

/** Zero is valid. */
struct judged_records {
    /** By the hash of scenario, architecture, unwinder and options. */
    struct map by_case;
};

/** Reads the value of `judged` in the baseline at `path`. */
bool judged_read(struct judged_records *records, struct reader *reader, const struct node *value,
                 const char *path);

/** Fails a case that was held to less than its record. The words go in `arena`. */
void judged_compare(const struct judged_records *records, const char *path,
                    const struct settings *settings, struct case_result *result,
                    struct arena *arena);

/** Makes the case's record agree with it, if it ran to its end. Returns true if that changed it. */
bool judged_update(struct judged_records *records, const char *path,
                   const struct settings *settings, const struct case_result *result,
                   struct arena *arena);

/** Adds the key `judged` and its value. Cases with equal records share an item. */
bool judged_write(const struct judged_records *records, struct text *text, struct error *error);

/* Private to the two files that implement this. */
uint64_t judged_key(const struct judged_record *record);
/** Orders records by all that an item says but its architectures and scenarios. */
int judged_compare_facts(const struct judged_record *a, const struct judged_record *b);
