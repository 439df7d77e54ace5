/* How Linux returns from a system call on SPARC. `engine_port` describes these. */
#pragma once

#include "emulated/engine/engine.h"

void sparc_finish_syscall(struct engine *engine, uint64_t result);
void sparc_start_thread(struct engine *engine, uint64_t sp);
