/* Child processes that die with their parent, and memory shared with them. */
#pragma once

#include "support/error.h"

#include <stddef.h>
#include <sys/types.h>

/** As fork(), but exits if it cannot. The child must end with _exit(). */
pid_t child_fork(void);

/** Readies this child to run a plug-in: no input, no core dump, and plain deaths by signal. */
void child_isolate(bool keep_output);

/** Waits up to `milliseconds` for `pid` to end, and says whether it did. */
bool child_wait(pid_t pid, int *status, unsigned milliseconds);

/** Sleeps for up to `milliseconds`, or until some child ends. */
void child_sleep(unsigned milliseconds);

void child_kill(pid_t pid);

/** "was killed by SIGSEGV" or "exited with status 1". */
struct death {
    char text[64];
};
struct death child_death(int status);

/** For a child that runs only our own code: tells of a limit that it met, or else of our fault. */
bool child_fail(struct error *error, const char *who, int status);

/** Zeroed memory that later children share. Pages cost nothing until they are touched. */
void *shared_allocate(size_t size);
void shared_free(void *memory, size_t size);
