/* A true frame in HotSpot's terms, for its printed formats. */
#pragma once

#include "emulated/runtimes/hotspot/hotspot.h"
#include "emulated/truth/logical.h"

struct hotspot_view {
    /** NULL if the frame is not in the code cache. */
    const struct hotspot_routine *routine;
    const struct code_position *position;
    /** A method handle's adapter becomes a ricochet frame when it calls. */
    enum hotspot_role role;
    const char *blob_name;
    bool is_whole;
};

static inline struct hotspot_view hotspot_view_of(const struct snapshot *snapshot,
                                                  const struct true_frame *frame)
{
    struct frame_source source = frame_source(snapshot, frame);
    const struct hotspot_routine *routine =
        snapshot->image->runtime == &runtime_hotspot && source.note ? source.note->details : NULL;
    if (!routine)
        return (struct hotspot_view){0};
    bool bounces = routine->role == ROLE_HANDLE_ADAPTER && !frame->interrupted;
    return (struct hotspot_view){
        .routine = routine,
        .position = source.position,
        .role = bounces ? ROLE_RICOCHET : routine->role,
        .blob_name = bounces ? "RicochetBlob" : routine->blob_name,
        .is_whole =
            !source.position->lacks_step &&
            (frame->interrupted ? frame->pc >= routine->whole_from && frame->pc < routine->whole_to
                                : frame->call_pc < routine->whole_to),
    };
}

/** Of a whole interpreter frame. The VM prints 0 for a native method. */
static inline int32_t hotspot_frames_bci(const struct hotspot_view *view)
{
    return view->position->frames->bci == NO_BCI ? 0 : view->position->frames->bci;
}

/** Adds the j, J, A, P or v line of a frame that is in the code cache. */
void hotspot_add_hs_err_line(struct text *text, const struct hotspot_view *view, uint64_t pc);

/** Its line begins with A or P, which only Leyden's heading explains. */
static inline bool hotspot_is_ahead_of_time(const struct hotspot_view *view)
{
    return view->routine && view->routine->function &&
           view->routine->function->options[HOTSPOT_ORIGIN] != HOTSPOT_JIT;
}
