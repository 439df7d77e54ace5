/* Whose fault it is, where a runtime's frames or hidden ones have a part. */
#include "harness/judge/logical.h"
#include "harness/judge/methods.h"

#include "support/words.h"

/** The next step may need it, though the walker reports no registers. */
static bool gives_frame_pointer(const struct judge_input *input, size_t index,
                                const struct table_step *step)
{
    const struct arch *arch = input->snapshot->arch;
    if (index + 1 == input->truth->frames.count)
        return true;
    for (size_t i = 0; i < arch->callee_saved_count; i++)
        if (arch->callee_saved[i] == arch->fp_register)
            return unwind_set_has(&step->caller.known, arch->fp_register) &&
                   step->caller.registers[arch->fp_register] ==
                       true_frame_at(input, index + 1)->registers[i];
    return true;
}

static const struct mapping *stack_of(const struct judge_input *input, size_t index)
{
    return memory_find(input->snapshot->map,
                       true_frame_at(input, index)->sp + input->snapshot->arch->stack_bias);
}

/**
 * Of a native frame. A walker finds the thread by its stack, so only the thread's own will do. With
 * register windows an anchor has no pc, which still has to be sought through the native frames.
 */
static bool anchor_leads_past(const struct judge_input *input, size_t index)
{
    size_t root = input->truth->frames.count - 1;
    size_t owner = 0;
    while (owner < root && !source_of(input, owner).note)
        owner++;
    return source_of(input, owner).position->has_anchor &&
           !input->snapshot->arch->register_windows && !true_frame_at(input, owner)->interrupted &&
           stack_of(input, index) == stack_of(input, root);
}

/**
 * A walker that hides native frames still has to get through the innermost ones. So it does with
 * those that called a stub which has yet to call, or has returned: only a waiting one leads to an
 * anchor.
 */
static bool blame_hidden_tables(const struct judge_input *input, size_t end,
                                struct culprit *culprit)
{
    for (size_t i = 0; i < end && (input->declares->reads & ALL_TABLES) && is_hidden(input, i);
         i++) {
        enum frame_kind kind = source_of(input, i).kind;
        if (kind == KIND_STUB && true_frame_at(input, i)->interrupted)
            continue;
        if (kind != KIND_NATIVE)
            break;
        struct table_step step;
        try_tables(input, i, input->declares->reads, &step);
        if (step.pc_is_right && step.sp_is_right && gives_frame_pointer(input, i, &step))
            continue;
        if (step.blame == BLAME_MISSING && anchor_leads_past(input, i))
            break;
        *culprit = (struct culprit){step.blame, i, NO_REGISTER};
        return true;
    }
    return false;
}

static bool claims_nothing(const struct judge_input *input, const struct difference *difference)
{
    const struct answer *answer = input->answer;
    if (gives_methods_alone(input))
        return difference->is_admitted;
    return difference->frame < answer->frame_count ? answer->frames[difference->frame].is_guess
                                                   : answer->ending == TRUESTACK_GAVE_UP;
}

bool blame_in_source(const struct judge_input *input, const struct difference *difference,
                     struct culprit *culprit)
{
    size_t count = input->truth->frames.count;
    size_t wrong = difference->frame;
    if (difference->aspect > ASPECT_REGISTER) {
        const struct code_position *position = source_of(input, wrong).position;
        bool is_excused =
            difference->is_admitted && (position->lacks_scopes || position->lacks_step);
        *culprit =
            (struct culprit){is_excused ? BLAME_MISSING : BLAME_UNWINDER, wrong, NO_REGISTER};
        return true;
    }
    const struct image *image = input->snapshot->image;
    bool may_have_runtime =
        image->runtime ||
        (image->live_runtime && words_include(input->declares->runtimes, image->live_runtime)) ||
        (!snapshot_is_executed(input->snapshot) &&
         (input->declares->reports & TRUESTACK_REPORTS_LOGICAL_FRAMES));
    if (!may_have_runtime && !input->declares->hides)
        return false;
    size_t from = wrong ? wrong - 1 : 0;
    while (from > 0 && is_hidden(input, from))
        from--;
    if (blame_hidden_tables(input, is_hidden(input, from) ? wrong : 0, culprit))
        return true;
    *culprit = (struct culprit){BLAME_UNWINDER, from, NO_REGISTER};
    for (size_t i = from; i <= wrong && i < count && claims_nothing(input, difference); i++) {
        const struct code_position *position = source_of(input, i).position;
        // In a list of methods, a frame's first method cannot be told from the step to it.
        if (position->lacks_step ||
            (i == wrong && position->lacks_scopes && gives_methods_alone(input))) {
            *culprit = (struct culprit){BLAME_MISSING, i, NO_REGISTER};
            return true;
        }
    }
    return from + 1 < wrong || is_hidden(input, from) || source_of(input, from).kind != KIND_NATIVE;
}
