/* A stored core's expected frames, in the form of a true chain. */
#pragma once

#include "harness/judge/code_index.h"
#include "harness/scenario/capture.h"

/**
 * Gives the snapshot its callers. With no execution to say where each frame keeps its return
 * address and registers, that is taken from the tables, wherever they lead to the expected caller.
 */
void stored_frames_link(struct snapshot *snapshot, const struct capture *capture,
                        struct code_index *code_index, struct arena *arena);

/** For provenance.sources. */
const struct source_note *const *stored_sources(const struct capture *capture, struct arena *arena);
