/* Where things are in one of Maxine's frames. Offsets count from its slot base. */
#pragma once

#include "emulated/runtimes/maxine/maxine.h"

/** What decides a frame's layout. */
struct maxine_layout {
    enum maxine_kind kind;
    int32_t link_size;
    /** From a true sp up to the lowest slot. */
    int32_t window_area_size;
    /** It leaves out the return address. */
    int32_t frame_size;
    /** Of a baseline frame's Java slots, above the return address and below the base. */
    int32_t parameters_size;
    int32_t locals_size;
};

/** `details` is that of a routine's note. */
struct maxine_layout maxine_layout_of(const struct arch *arch, const void *details);

static inline int32_t maxine_return_offset(const struct maxine_layout *layout)
{
    return layout->frame_size - layout->locals_size;
}

/** Of the caller's lowest slot, which is at its sp unless there is a window area. */
static inline int32_t maxine_caller_sp_offset(const struct maxine_layout *layout)
{
    return maxine_return_offset(layout) + layout->link_size;
}

/** For a baseline frame or a baseline-to-opt adapter. */
static inline int32_t maxine_caller_fp_offset(const struct maxine_layout *layout)
{
    return maxine_return_offset(layout) -
           (layout->kind == MAXINE_BASELINE ? layout->link_size : MAXINE_ADAPTER_FP_DEPTH);
}

/** In a baseline frame. A long or a double has its value in the first of its two slots. */
static inline int32_t maxine_local_offset(const struct maxine_layout *layout, uint32_t slot)
{
    int32_t offset = layout->parameters_size - ((int32_t)slot + 1) * MAXINE_JAVA_SLOT_SIZE;
    return offset < 0 ? offset : offset + maxine_caller_sp_offset(layout);
}
