/* The system calls of a process. */
#pragma once

#include "emulated/linux/process.h"

/**
 * Performs the call that the engine is paused at, and readies it to go on. Returns false if the
 * run is over instead, with the way in `*end`.
 */
bool syscall_perform(struct process *process, enum process_end *end, struct error *error);

/** The kernel's name for a call that we answer. NULL for any other, which fails with ENOSYS. */
const char *syscall_name(const struct arch *arch, uint64_t number);
