/* The helper, running under a Wine of its own that leaves nothing behind. */
#pragma once

#include <sys/types.h>

struct wine {
    /** The process that watches the helper, and clears up after it. */
    pid_t keeper;
    /** The helper's standard input and output. */
    int to_helper;
    int from_helper;
};

/** Returns NULL, or why it cannot start. A helper that Wine cannot run just closes its output. */
const char *wine_start(struct wine *wine);

/** Returns once every process and file is gone. That also happens if the caller dies. */
void wine_stop(struct wine *wine);
