/* Walkers whose test for a walk that goes round is too weak, or too strong. */
#include "broken/defect.h"

static bool never(struct cfi_walk *walk, const struct cfi_row *row,
                  const struct unwind_frame *caller)
{
    (void)walk, (void)row, (void)caller;
    return false;
}

static bool sp_falls(struct cfi_walk *walk, const struct cfi_row *row,
                     const struct unwind_frame *caller)
{
    uint32_t sp_register = row->abi->sp_register;
    return caller->registers[sp_register] < walk->frame->registers[sp_register];
}

static bool sp_falls_across_a_call(struct cfi_walk *walk, const struct cfi_row *row,
                                   const struct unwind_frame *caller)
{
    return !row->signal_frame && sp_falls(walk, row, caller);
}

static bool sp_fails_to_grow(struct cfi_walk *walk, const struct cfi_row *row,
                             const struct unwind_frame *caller)
{
    uint32_t sp_register = row->abi->sp_register;
    bool stays = caller->registers[sp_register] == walk->frame->registers[sp_register];
    return sp_falls(walk, row, caller) || (stays && !walk->frame->interrupted);
}

static bool pc_repeats(struct cfi_walk *walk, const struct cfi_row *row,
                       const struct unwind_frame *caller)
{
    (void)row;
    return unwind_lookup_pc(caller) == unwind_lookup_pc(walk->frame);
}

static bool repeats_a_caller(struct cfi_walk *walk, const struct cfi_row *row,
                             const struct unwind_frame *caller)
{
    uint32_t sp_register = row->abi->sp_register;
    return walk->depth > 0 && caller->pc == walk->frame->pc &&
           caller->registers[sp_register] == walk->frame->registers[sp_register];
}

const struct mistake cycle_mistakes[] = {
    {.name = "no-cycle-check",
     .about = "goes on when a step changes nothing",
     .hooks = {.is_going_round = never}},
    {.name = "leaf-at-any-depth",
     .about = "lets any frame leave sp unchanged, as only a leaf may",
     .hooks = {.is_going_round = sp_falls_across_a_call}},
    {.name = "sp-must-grow",
     .about = "stops where sp falls, even out of a signal frame",
     .hooks = {.is_going_round = sp_fails_to_grow}},
    {.name = "pc-must-change",
     .about = "takes two frames with one pc for a cycle",
     .hooks = {.is_going_round = pc_repeats}},
    {.name = "cycle-misses-frame-0",
     .about = "looks for a frame that comes again, but not for frame 0",
     .hooks = {.is_going_round = repeats_a_caller}},
    {0},
};
