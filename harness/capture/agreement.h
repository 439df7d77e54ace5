/* The frames of a core on which unwinders agree. */
#pragma once

#include "harness/host/answer.h"
#include "harness/host/unwinder.h"
#include "harness/judge/code_index.h"
#include "harness/scenario/capture.h"

struct witness {
    const struct unwinder *unwinder;
    const struct answer *answer;
    /** It may confirm or dispute a frame, but a frame that only it gives is not taken. */
    bool only_confirms;
};

/** What keeps an unwinder from adding frames, such as "reports no sp"; or NULL. */
const char *why_it_only_confirms(const struct unwinder *unwinder);

/**
 * Sets the capture's frames and their end. A witness that gives up, dies, guesses or just stops
 * says nothing of the frames beyond, and only the first is believed when it says that a frame is
 * the outermost. Returns what the dispute is about, or NULL if there is none.
 */
const char *agree_on_frames(struct capture *capture, struct arena *arena,
                            struct code_index *code_index, const struct memory_map *map,
                            const struct witness *witnesses, size_t count);
