/* The system calls of a process. */
#pragma once

#include "emulated/linux/process.h"

/* These two return false if the run is over: with an error, unless the process `has_exited`. */

/** Performs the call that the running thread is at. The thread may then wait, or have ended. */
bool syscall_perform(struct process *process, struct error *error);
/** Those that the running thread does not block, before it goes on. */
bool deliver_pending_signals(struct process *process, struct error *error);

/** The running thread is in no system call, and goes on at `pc`. */
void process_resume_at(struct process *process, uint64_t pc);

/** The kernel's name for a call that we answer. NULL for any other, which fails with ENOSYS. */
const char *syscall_name(const struct arch *arch, uint64_t number);
