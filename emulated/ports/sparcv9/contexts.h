/* getcontext() and setcontext(), which are traps on SPARC. glibc's longjmp() is made of them. */
#pragma once

#include "emulated/arch/linux_abi.h"
#include "emulated/engine/engine.h"

/** See arch_linux.perform_context_trap. */
bool sparc_perform_context_trap(struct engine *engine, struct context_trap *trap);
