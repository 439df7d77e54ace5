/*
 * An unwinder that fails for want of descriptors, memory or disk is not wrong. In a worker, these
 * see that happen, and end the process with exit_short_of() before anything is judged.
 */
#pragma once

/** Before the plug-in is loaded. It also sees to a crash that follows a failed allocation. */
void conditions_watch(void);

/** After the unwinder has failed at something, for which errno was cleared. */
void conditions_check_errno(void);

/** After the unwinder has opened what it needs. */
void conditions_check_descriptors(void);
