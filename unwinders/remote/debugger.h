/*
 * A debugger as an unwinder. It reads the guest from stub.c, as it would from its own server.
 * Inside it, a script takes requests and reports frames as any exec: command does.
 */
#pragma once

#include "remote/stub.h"

#include <limits.h>

struct debugger {
    struct dialect dialect;
    /** What to do if it does not start. */
    const char *advice;
};

/** Fills and returns `path`, for a script that the build puts beside this library. */
const char *debugger_script(char path[PATH_MAX], const char *name);

/** Starts the debugger, and returns what its script declares, or a refusal. */
const struct truestack_unwinder *debugger_describe(const struct debugger *debugger,
                                                   const char *const *argv);
