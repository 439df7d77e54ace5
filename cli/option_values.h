/* Reads the value of each option that has one. options.c has the table of options. */
#pragma once

#include "cli/options.h"

/** Stores `value` in `options`. The caller puts the option's name before any message. */
typedef bool option_reader(struct options *options, const char *value, struct error *error);

option_reader take_arch;
option_reader take_stop;
option_reader take_from;
option_reader take_module;
option_reader take_thread_name;
option_reader take_call;
option_reader take_args;
option_reader take_max_stops;
option_reader take_max_instructions;
option_reader take_timeout;
option_reader take_expect;
option_reader take_without;
option_reader take_jobs;
option_reader take_blame;
option_reader take_baseline;
option_reader take_shard;
option_reader take_out;
option_reader take_only;
option_reader take_exe;
option_reader take_sysroot;
option_reader take_trust;
option_reader take_thread;
option_reader take_seed;
option_reader take_runs;
option_reader take_time;
option_reader take_max_findings;
option_reader take_mode;
option_reader take_format;

/** `format` is an index into report_formats. */
bool take_report_path(struct options *options, size_t format, const char *value,
                      struct error *error);
