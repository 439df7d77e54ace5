/* A stored core's expected frames, in the form of a true chain. */
#pragma once

#include "harness/scenario/capture.h"
#include "harness/tables/code_index.h"

/**
 * Gives the snapshot its callers. With no execution to say where each frame keeps its return
 * address and registers, that is taken from the tables, wherever they lead to the expected caller,
 * or from the frame record that it was found by.
 */
void stored_frames_link(struct snapshot *snapshot, const struct capture *capture,
                        struct code_index *code_index, struct arena *arena);

/** For provenance.frames. */
const struct stated_frame *stated_frames(const struct capture *capture, struct arena *arena);
