/* A file of known failures, kept apart from the scenarios. docs/baselines.md has the format. */
#pragma once

#include "harness/baseline/fuzzed.h"
#include "harness/baseline/judged.h"
#include "harness/scenario/expectations.h"

enum {
    BASELINE_FORMAT = 1
};

/** What the cases of a run with the entry's own options said of it. */
struct evidence {
    size_t hits;
    size_t misses;
    /** The most that one function of one case had. */
    uint64_t pcs;
    /** The `at` of its finding, or NULL. */
    const char *offsets;
    /** The registers of its findings, or NULL. */
    const char *registers;
    /** Some case that it applies to did not run to its end. */
    bool is_incomplete;
    /** Some case that it was meant for was `unsupported`, so nothing checked it there. */
    bool is_unchecked;
};

struct baseline_entry {
    /** First, so that the keys of a scenario's `known` can fill it. */
    struct known_entry common;
    /** As scenario_identity() gives it. */
    const char *scenario;
    /** The mnemonic hash that stands in for a name, or NULL. */
    const char *code;
    /** The options that shaped the run, or "". */
    const char *options;
    const char *link;
    /** 0 for any number. */
    uint32_t pcs;
    const struct node *pcs_node;
    /** Its `at`, or NULL. See offsets.h. */
    const char *offsets;
    const struct node *offsets_node;
    /** Those that may be wrong or lost, or NULL for any. */
    const char *registers;
    const struct node *registers_node;
    /** It says that a finding in the scenario's own `known` does not occur. */
    bool is_fixed;

    struct evidence evidence;
    /** The next one for the same scenario, or NULL. */
    struct baseline_entry *next;
};

struct baseline {
    struct arena arena;
    const char *path;
    /** The file as it was read. A NUL follows it. */
    const char *text;
    size_t size;
    /** The key `known` and its value. NULL if there is none. */
    const struct node *list_key;
    const struct node *list;
    struct baseline_entry *entries;
    size_t count;
    /** From the hash of a scenario's identity to its first entry. */
    struct map first_entries;
    /** The key `judged`, or NULL. */
    const struct node *judged_key;
    struct judged_records judged;
    /** The key `fuzzed`, or NULL. */
    const struct node *fuzzed_key;
    struct fuzzed_records fuzzed;
};

/** If `may_be_absent`, no file is an empty baseline. Deinit `baseline` either way. */
bool baseline_read(struct baseline *baseline, const char *path, bool may_be_absent,
                   struct error *error);
/** The same for bytes in memory; `path` is for messages and relative paths. */
bool baseline_parse(struct baseline *baseline, const char *path, const char *text, size_t size,
                    struct error *error);
void baseline_deinit(struct baseline *baseline);

/** NULL if there is none. */
struct baseline_entry *baseline_first_entry(const struct baseline *baseline, const char *scenario);

/** How many of the entries for `fuzz::` name this unwinder, or none. */
size_t baseline_count_causes(const struct baseline *baseline, const char *unwinder);

/**
 * Marks the findings that entries account for, adds the entries that the case missed, and sets its
 * status anew. Adds to the entries' evidence. What it changes is first copied to `arena`.
 */
void baseline_apply(struct baseline *baseline, const struct settings *settings,
                    struct case_result *result, struct arena *arena);

/** True if the cases applied so far are all those that the entry speaks of, and all ended. */
bool baseline_covers(const struct baseline_entry *entry, const struct settings *settings);

/** Adds a line for each kind of thing that is no regression, but that the file's owner should know.
 */
void baseline_add_notes(struct text *text, const struct baseline *baseline,
                        const struct settings *settings);

struct baseline_changes {
    size_t added;
    size_t changed;
    size_t removed;
    /** Of those removed, how many had words of the user's and so became comments. */
    size_t kept_as_comments;
    /** The cases whose record in `judged` is new, different or gone. */
    size_t judged;
    /** The programs of a record in `fuzzed` that is new or different. */
    size_t fuzzed;
};

/** Adds a line that says what an update of the file at `path` did. */
void baseline_add_changes(struct text *text, const char *path, struct baseline_changes changes);

/**
 * Edits the file, or makes it, to account for cases to which no baseline has been applied. All
 * other text stays as it is. Runs that update one file at once take turns.
 */
bool baseline_update(const char *path, const struct settings *settings,
                     const struct case_list *list, struct baseline_changes *changes,
                     struct error *error);

/** The same for one record of `fuzzed`, whose `causes` it counts. Adds to `changes`. */
bool baseline_update_fuzzed(const char *path, struct fuzzed_record record,
                            struct baseline_changes *changes, struct error *error);
