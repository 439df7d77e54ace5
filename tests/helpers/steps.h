/* Recording a program in this process, to look at each of its instants. */
#pragma once

#include "emulated/truth/snapshot.h"
#include "helpers/test.h"

/** Calls `visit` before each instruction of the ELF program, in order. It must exit with 0. */
void for_each_step(const char *program, void (*visit)(void *context, const struct snapshot *),
                   void *context);
