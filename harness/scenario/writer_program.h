/* The keys of a scenario that describe a synthesised program. */
#pragma once

#include "emulated/synth/program.h"
#include "harness/scenario/emitter.h"

/** Emits `vector_length`, `modules`, `stacks` and `functions`, where they are needed. */
void write_program(struct emitter *emitter, const struct program *program);

/** Emits a key with one name or a list, or nothing if there are none. */
void write_names(struct emitter *emitter, const char *key, const struct name *names, size_t count);
