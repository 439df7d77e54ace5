/* The faults that a baseline has on record for `fuzz`, which knows them by their causes. */
#pragma once

#include "fuzz/reduce/reduce.h"
#include "harness/baseline/baseline.h"

/** True if an entry has this kind and cause, or the same with fewer features. NULL is any cause. */
bool fault_is_known(const struct baseline *baseline, const struct settings *settings,
                    const struct arch *arch, struct finding_kind kind, const char *cause);

/** Adds the cause of each entry, as a line. */
void add_known_causes(struct text *lines, const struct baseline *baseline);

/** Adds the fault to a list for record_faults(). */
void list_fault(struct case_list *list, const struct settings *settings, const struct arch *arch,
                const struct reduction *reduction);

/**
 * Gives each fault an entry. None is removed, since no campaign shows that a fault has gone.
 * `record` is stored too, if it has any programs.
 */
bool record_faults(const char *path, const struct settings *settings, const struct case_list *list,
                   const struct fuzzed_record *record, struct baseline_changes *changes,
                   struct error *error);
