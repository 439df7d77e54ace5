/* Exported cores, and lists of pcs from the tools that read them. */
#pragma once

#include "helpers/test.h"

/** Runs `truestack export ARGUMENTS` into a new scratch folder, and returns that. */
__attribute__((format(printf, 1, 2))) const char *exported(const char *format, ...);

/* Each gives the pcs, innermost first, as hex digits with a space after each. */

/** The first number after each `marker` in `text`. */
const char *pcs_after(const char *text, const char *marker);
/** Of the frames that a scenario from a core expects. */
const char *expected_pcs(const char *scenario);

/* These take an exported folder. */
const char *true_pcs(const char *folder);
const char *gdb_pcs(const char *folder);
const char *eu_stack_pcs(const char *folder);
const char *lldb_pcs(const char *folder);

/** Runs shell commands there, with truestack on the path. */
struct outcome in_folder(const char *folder, const char *commands);
/** Imports an exported folder's core as s.yaml. */
struct outcome import_in(const char *folder, const char *options);
/** Runs the first command in `text` that updates an import, with `last_word` unless that is "". */
struct outcome follow_advice(const char *folder, const char *text, const char *last_word);
