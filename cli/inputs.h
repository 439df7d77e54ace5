/* The files that a command reads, as far as its command line and scenarios tell. */
#pragma once

#include "cli/options.h"

#include <time.h>

struct input {
    const char *path;
    /** For a message: "the plug-in", "the program of a.yaml". */
    const char *role;
    /** The shards of one run need not have the same: a system's tool, or an imported core's file.
     */
    bool may_differ;
    /** When it was last written, as it was added. */
    struct timespec written;
};

struct inputs {
    struct arena arena;
    /** Some may not exist. */
    VECTOR(struct input) files;
};

/** A baseline that the run updates is an output, and is left out. */
void inputs_init(struct inputs *inputs, const struct options *options);
void inputs_deinit(struct inputs *inputs);

/** For a file that the command meets later. Both strings are copied; `path` may be NULL. */
void inputs_add(struct inputs *inputs, const char *path, const char *role);

/** The input that `path` is, by whatever name or link, or NULL. */
const struct input *inputs_find(const struct inputs *inputs, const char *path);

/**
 * Differs between two runs if an unwinder, a program or the baseline was changed in between. Take
 * it after the run, which leaves out what the run wrote, such as a log in an unwinder's options.
 */
uint64_t inputs_fingerprint(const struct inputs *inputs, const struct settings *settings);
