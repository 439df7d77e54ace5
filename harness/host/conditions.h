/*
 * An unwinder that fails for want of descriptors, memory or disk is not wrong. In a worker, these
 * see that happen, and end the process with exit_short_of() before anything is judged.
 */
#pragma once

#include "harness/host/crash_site.h"

#include <stdbool.h>

/**
 * Before the plug-in is loaded. It also sees to a crash that follows a failed allocation, and
 * notes in `site` where any other one happens.
 */
void conditions_watch(struct crash_site *site);

/** True unless a handler for that signal does more than conditions_crash() would. */
bool conditions_may_handle(int number);

/** For a signal handler: notes the site, and dies of that signal. */
void conditions_crash(int number);

/** After the unwinder has failed at something, for which errno was cleared. */
void conditions_check_errno(void);

/** After the unwinder has opened what it needs. */
void conditions_check_descriptors(void);
