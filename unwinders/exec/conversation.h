/* An unwinder whose work is done by a command, in the protocol of docs/unwinders.md. */
#pragma once

#include "exec/calls.h"
#include "support/arena.h"
#include "support/subprocess.h"

/** Zero is valid. It is the `state` of the descriptor's functions. */
struct conversation {
    struct subprocess child;
    struct call_scope scope;

    /* Private. */
    struct truestack_unwinder unwinder;
    struct arena arena;
    /** The process that started the command; 0 if it is not running. */
    pid_t owner;
    struct text line;
    /** What went wrong, if anything did. The next walk ends with it. */
    struct text failure;
};

/**
 * Starts the command, unless this process has it running, and returns what it declares, or a
 * refusal. The caller supplies `open`, which must call conversation_open().
 */
struct truestack_unwinder *conversation_begin(struct conversation *conversation,
                                              const char *const *argv);

/** `more` is added to the request: "", or fields that each begin with a space. */
const char *conversation_open(struct conversation *conversation,
                              const struct truestack_target *target, const char *more);

/** Ends the command. */
void conversation_close(void *state);
