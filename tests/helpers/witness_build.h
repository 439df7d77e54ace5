/* Compiles generated programs. A seed decides the compiler and its options as well as the source.
 */
#pragma once

#include <stdbool.h>

enum {
    /** Seeds with the same quotient by this are built alike, and can share a file. */
    WITNESS_BATCH = 64,
};

struct witness_build {
    const char *program;
    /** The same program, or the one that it was stripped from. */
    const char *with_symbols;
    /** It is then position-independent too. */
    bool is_dynamic;
    /** The shell command that made it. */
    const char *command;
};

/** Builds some seeds of one batch into `folder`, and sees that they run outside truestack. */
struct witness_build witness_build(const char *arch, unsigned first_seed, unsigned count,
                                   const char *folder);
