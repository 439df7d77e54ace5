/* A folder of scenarios that has a name, and what is known of all of them. */
#pragma once

#include "support/arena.h"
#include "support/error.h"

/** A folder with this file in it is a suite, and the file's first line is the suite's name. */
#define SUITE_FILE ".truestack-suite"
/** Beside that file: entries of `known`, with no `in`, for every scenario of the suite. */
#define SUITE_KNOWN_FILE ".truestack-known"
#define BUNDLED_SUITE "truestack"

struct suite {
    /** NULL if the file is in no suite. */
    const char *name;
    const char *folder;
    /** The file's path from the folder. */
    const char *member;
    /** They hold in any function, and none has to occur. */
    const struct known *known;
    size_t known_count;
};

/** The innermost suite that has the file at `path`, without its `known`. */
struct suite suite_find(struct arena *arena, const char *path);

bool suite_read_known(struct suite *suite, struct arena *arena, struct error *error);
