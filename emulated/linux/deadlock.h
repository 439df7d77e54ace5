/* Says who waits where, when no thread can ever run again. */
#pragma once

#include "emulated/linux/process.h"

/** Returns false. */
bool report_deadlock(struct process *process, struct error *error);
