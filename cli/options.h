/* The command line, parsed. */
#pragma once

#include "harness/report/report.h"
#include "harness/run/settings.h"

#define DEFAULT_FINDINGS_FOLDER "findings"

enum exit_status {
    EXIT_AS_EXPECTED = 0,
    EXIT_UNEXPECTED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_HARNESS_FAULT = 3,
};

enum command {
    COMMAND_RUN = 1,
    COMMAND_SHOW = 2,
    COMMAND_LIST = 4,
    COMMAND_FUZZ = 8,
    COMMAND_REDUCE = 16,
    COMMAND_MERGE = 32,
    COMMAND_PORT = 64,
    COMMAND_EXPORT = 128,
    COMMAND_IMPORT = 256,
    COMMAND_REPORT = 512,
};

enum {
    /** They start a program, and take its arguments after `--`. */
    COMMANDS_THAT_LAUNCH =
        COMMAND_RUN | COMMAND_SHOW | COMMAND_EXPORT | COMMAND_REDUCE | COMMAND_REPORT
};

enum show_format {
    FORMAT_FRAMES,
    FORMAT_SLOTS,
    FORMAT_CODE,
    FORMAT_COUNT,
};

struct options {
    struct arena arena;
    enum command command;
    struct settings settings;
    VECTOR(const char *) paths;
    /** For each of report_formats, its file or NULL. */
    const char *report_paths[REPORT_FORMAT_LIMIT];
    const char *baseline_path;
    const char *out_path;
    const char *guest_output_path;
    struct shard shard;
    const char *program_path;
    const char *sysroot;
    const char *trusted;
    uint64_t thread;
    /** Each is 0 if it was not given. */
    uint64_t runs;
    uint64_t seconds;
    /** In microseconds. */
    uint64_t time_limit;
    uint64_t max_findings;
    /** Has bit N for blame N. 0 if all count. */
    unsigned blames;
    /** Has bit N for fuzz_mode N. */
    unsigned modes;
    /** FORMAT_COUNT for one that only a runtime has. The name is NULL if none was given. */
    enum show_format format;
    const char *format_name;
    /** The name of the one stop to show, or NULL. */
    const char *only_stop;
    bool uses_afl;
    bool in_foreground;
    bool overwrites;
    bool updates;
    bool prints_tap;
    bool updates_baseline;
    bool verbose;
    bool wants_help;
};

/**
 * `argv` starts with the program and the command's name. `error` gets the first fault, and the
 * other options are still taken. Deinit `options` either way.
 */
bool options_parse(struct options *options, enum command command, int argc, char **argv,
                   struct error *error);
void options_deinit(struct options *options);

/** Adds a line for each option of the command. */
void options_describe(struct text *text, enum command command);

/** Adds an unwinder, as -u does. */
bool options_add_unwinder(struct options *options, const char *label, struct error *error);
