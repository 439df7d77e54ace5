/*
 * Where things lie in a Windows x64 frame. From the return address down: any machine frame, the
 * pushes, the other saves, the locals, the home area.
 */
#pragma once

#include "emulated/ports/x86_64/frames.h"
#include "emulated/synth/win64_dialect.h"

enum {
    HOME_AREA_SIZE = 32,
    /** rip, cs, rflags, rsp and ss. */
    MACHINE_FRAME_SIZE = 5 * WORD_SIZE,
};

/** Whether the frame has that word of the dialect. */
#define HAS_WORD(frame, word) (((frame)->win64_dialect & WIN64_DIALECT(word)) != 0)

/** A member of arch_frames. It also drops the words of the dialect that the frame cannot have. */
void win64_lay_out(struct frame *frame);

/** With any error code; 0 if it has none. */
uint32_t win64_machine_frame_size(const struct frame *frame);
/** The register that is saved in that word of the caller's home area, or NO_REGISTER. */
uint32_t win64_home_register(const struct frame *frame, uint32_t word);
/** How many chained entries hold shrink-wrapped saves. */
size_t win64_link_count(const struct frame *frame);
/** Which of those saves a slot that is not pushed, or 0 for the function's own prolog. */
size_t win64_link_of(const struct frame *frame, size_t slot);
/** The offset from win64_anchor() of what lies at `depth`. */
int64_t win64_from_anchor(const struct frame *frame, int64_t depth);

/** A function that leaves rsp alone is a leaf, and has no entry. */
static inline bool win64_has_entry(const struct frame *frame)
{
    return frame->depth > WORD_SIZE;
}

static inline bool win64_is_pushed(const struct frame *frame, size_t slot)
{
    return frame->slots[slot].depth <= frame->save_depth;
}

static inline uint32_t win64_allocation(const struct frame *frame)
{
    return frame->depth - frame->save_depth;
}

/** The register that finds the frame in its body. */
static inline uint32_t win64_anchor(const struct frame *frame)
{
    return frame->frame_register ? frame->frame_register : RSP;
}
