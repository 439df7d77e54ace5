/* The part of an answer that concerns logical frames, locals, slots and hidden frames. */
#pragma once

#include "harness/host/answer.h"
#include "harness/host/stop.h"

/* These three return false if the answer is full. Before the first frame they add nothing. */
bool answer_add_logical(struct answer *answer, const struct truestack_logical_frame *given);
bool answer_add_local(struct answer *answer, const struct truestack_local *given);
bool answer_add_slot(struct answer *answer, const struct truestack_slot *given);

/** The index of the first slot that is this frame's or a later one's. */
size_t answer_first_slot(const struct answer *answer, size_t frame);

/** Adds a method that is in no frame. Returns false if the answer is full. */
bool answer_add_method(struct answer *answer, const struct truestack_logical_frame *given);

/**
 * Adds a stand-in for each of the next true frames whose kind is in `hides`, so that frame i of the
 * answer is always to be compared with frame i of the truth.
 */
void answer_skip_hidden(struct answer *answer, const struct stop *stop, uint32_t hides);

/** NULL if the unwinder gave NULL. */
static inline const char *answer_text(const struct answer *answer, uint32_t reference)
{
    return reference ? &answer->text[reference - 1] : NULL;
}
