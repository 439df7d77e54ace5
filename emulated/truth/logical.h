/* The truth at the level of the source: the builder's notes, applied to true frames. */
#pragma once

#include "emulated/truth/snapshot.h"

/** What the notes say of one true frame. */
struct frame_source {
    /** NULL for ordinary native code. */
    const struct source_note *note;
    /** Never NULL. */
    const struct code_position *position;
    enum frame_kind kind;
    /** `note` has only what unwinders said: methods and no locals. If NULL, nothing is known. */
    bool is_stated;
};

/** If not, all its frames are ordinary native ones. */
static inline bool snapshot_may_have_sources(const struct snapshot *snapshot)
{
    return snapshot->image->has_source_notes || snapshot->image->live_runtime ||
           snapshot->provenance;
}

struct frame_source frame_source(const struct snapshot *snapshot, const struct true_frame *frame);

/** The address of a word that the frame keeps in memory, or 0. */
uint64_t frame_word_address(const struct snapshot *snapshot, const struct true_frame *frame,
                            const struct value_location *where);

/** What the notes say that the instruction at `site` does to the chain. */
const struct code_position *noted_position_at(const struct guest *guest, const struct site *site);

/** Fails unless the running function's live locals are where its notes say, with their values. */
bool check_noted_locals(const struct guest *guest, const struct true_frame *caller,
                        struct error *error);
