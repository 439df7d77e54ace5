/*
 * One rule for every file that a command writes. It never replaces an input or another output.
 * Without --force it replaces only an empty file, or an earlier output of its kind.
 */
#pragma once

#include "cli/inputs.h"

/** Holds each file that the options name for writing to the rule, before the work begins. */
bool check_outputs(const struct options *options, struct error *error);

/** The first half of the rule, for a file or an input that is known only later. */
bool check_is_no_input(const struct inputs *inputs, const char *option, const char *path,
                       struct error *error);

/**
 * Call once check_outputs() has passed. However the command then ends, no report of an earlier run
 * is left to pass for this one's. They are emptied, since `merge *.json` would not miss one.
 */
bool empty_earlier_reports(const struct options *options, struct error *error);
