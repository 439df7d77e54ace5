/* Running into one of the machine's limits. That is the fault of neither truestack nor an unwinder.
 */
#pragma once

#include "support/error.h"

#include <stddef.h>

enum shortage {
    SHORT_OF_NOTHING,
    SHORT_OF_MEMORY,
    SHORT_OF_DESCRIPTORS,
    SHORT_OF_PROCESSES,
    SHORT_OF_FILE_SIZE,
    SHORT_OF_DISK,
    SHORT_OF_CPU_TIME,
    SHORTAGE_COUNT,
};

/** EAGAIN is taken as fork() means it. */
enum shortage shortage_of_errno(int cause);
/** What a child with this wait status ended for. */
enum shortage shortage_of_status(int status);
enum shortage shortage_of_signal(int number);

/**
 * Ends this process so that shortage_of_status() can tell why. It aborts if nothing is short, as
 * when there is memory to spare and so the request was absurd.
 */
_Noreturn void exit_short_of(enum shortage shortage);
/** The same, for a system call that has just failed and cannot be done without. */
_Noreturn void exit_for_errno(void);
/** In this process, but not in its children, exit_short_of() calls `leave`, which must not return.
 */
void on_shortage(void (*leave)(const struct error *error));

/** Says "WHO ran out of ...", with the limit. Returns false. */
bool fail_short_of(struct error *error, const char *who, enum shortage shortage);

/** The same after a system call. If errno is no shortage, the fault is ours. */
bool fail_for_errno(struct error *error, const char *task);

/** False if the limits on this process keep it from mapping so many more bytes. */
bool has_addresses_to_spare(size_t size);
/** False if this process may not grow by 2 GiB, which is what an unwinder is allowed. */
bool has_memory_to_spare(void);

/** For a failure whose cause is unknown: adds the limits that are unusually low, if there are any.
 */
void note_low_limits(struct error *error);
