/* The options that say how a program is started. */
#pragma once

#include "cli/option_values.h"

option_reader take_stdin;
option_reader take_env;
option_reader take_share;
option_reader take_launch_sysroot;
option_reader take_exit_status;
option_reader take_launch_seed;
option_reader take_guest_output;

/** Takes what follows `--`. */
void take_program_args(struct options *options, char **args, size_t count);

/** Opens what --guest-output names, if anything. Call it once check_outputs() has passed. */
bool open_guest_output(struct options *options, struct error *error);
