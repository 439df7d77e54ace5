/* The `core` key of a scenario, as YAML. */
#pragma once

#include "harness/scenario/capture.h"
#include "harness/scenario/emitter.h"

/** Writes nothing for NULL. Paths are written as they are. */
void write_capture(struct emitter *emitter, const struct capture *capture);
