/* The commands, and what they share. Only this folder prints. */
#pragma once

#include "cli/options.h"

/* Each is given options whose unwinders are described. */
enum exit_status run_command(struct options *options);
enum exit_status show_command(struct options *options);
enum exit_status fuzz_command(struct options *options);
enum exit_status reduce_command(struct options *options);
enum exit_status merge_command(struct options *options);
enum exit_status port_command(struct options *options);
enum exit_status export_command(struct options *options);
enum exit_status import_command(struct options *options);
enum exit_status report_command(struct options *options);
enum exit_status list_command(struct options *options);

/** `export`, but it only adds the names of the files, each after a space. */
bool export_to_folder(struct options *options, struct text *names, struct error *failure);

/** Adds a line for truestack, and one for each library that runs the guest. */
void add_versions(struct text *text);

struct scenario;

/** For commands that take one stop. A real program has its own architecture, and may give NULL. */
bool choose_arch(const struct scenario *scenario, const struct settings *settings,
                 const struct arch **arch, struct error *error);

/** Makes a write that cannot succeed an error: no signal ends it, and no other file gets it. */
void standard_streams_init(void);
/** Returns `status`, or a worse one if some of standard output was lost. */
enum exit_status standard_streams_finish(enum exit_status status);

/** Prints "file:line:column: error: ..." and returns the status that goes with it. */
enum exit_status print_error(const struct error *error);

/** True for a terminal that can show colour and redraw a line. */
bool is_terminal(int descriptor);

/** Prints `text` to standard output and empties it. Exits if the reader of a pipe has gone. */
void print_text(struct text *text);

/**
 * ASan's runtime must be loaded first of all. If a plug-in needs it and this process lacks it,
 * runs the same command again with it preloaded, and does not return.
 */
void restart_for_sanitizer(const struct settings *settings, bool symbolize, char **argv);
