/* Results that are sent with a walk, for the reads that the last walk made. Most will be made
 * again. */
#pragma once

#include "support/alloc.h"
#include "support/text.h"

#include <truestack.h>

enum previewed_call {
    PREVIEW_WORD,
    PREVIEW_BYTES,
    PREVIEW_REGISTER,
    PREVIEWED_CALL_COUNT
};

struct noted_read {
    /** An address, or a register's number. */
    uint64_t place;
    size_t length;
};

/** Zero is valid. */
struct previews {
    /** The command has asked for them. */
    bool are_wanted;
    VECTOR(struct noted_read) reads[PREVIEWED_CALL_COUNT];
};

void previews_note(struct previews *previews, enum previewed_call call, uint64_t place,
                   size_t length);

/** Adds a field for each kind of call, and forgets what was noted. */
void previews_add(struct text *request, struct previews *previews, struct truestack_walk *walk);

void previews_deinit(struct previews *previews);
