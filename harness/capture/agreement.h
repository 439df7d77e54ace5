/* The frames of a core on which unwinders agree. */
#pragma once

#include "harness/capture/frame_records.h"
#include "harness/host/answer.h"
#include "harness/host/unwinder.h"
#include "support/text.h"

struct witness {
    const struct unwinder *unwinder;
    const struct answer *answer;
    /** The user asked for it. If not, it only confirms frames, or disputes a table that it reads.
     */
    bool is_named;
};

/** What keeps an unwinder from adding frames, such as "reports no sp"; or NULL. */
const char *why_it_only_confirms(const struct unwinder *unwinder);

/** What a scenario calls it. A plug-in's label is a path or a command, which is private. */
const char *voucher_name(const struct unwinder *unwinder);

/**
 * Sets the capture's frames and their end. A witness that gives up, dies, guesses or just stops
 * says nothing of the frames beyond, and only the first is believed when it says that a frame is
 * the outermost. If the first is the reference, `records` carries on where it ends. Adds to `notes`
 * a line for each named witness that fell silent. Returns what the dispute is about, or NULL.
 */
const char *agree_on_frames(struct capture *capture, struct record_walk *records,
                            const struct witness *witnesses, size_t count, struct text *notes);
