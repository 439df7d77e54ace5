/* Calls an unwinder that asked for mapped memory, much as a profiler's signal handler is called. */
#pragma once

#include "harness/host/stop.h"
#include "truestack.h"

/** Puts our own functions around the descriptor's. A process can do so for one unwinder. */
void mapped_wrap(struct truestack_unwinder *descriptor);

/** If the stop is for such an unwinder, maps its memory. Call it before the unwinder sees it. */
bool mapped_prepare(const struct stop *stop, struct error *error);
