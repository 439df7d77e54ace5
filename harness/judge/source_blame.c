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
        if (source_of(input, i).position->lacks_step) {
            *culprit = (struct culprit){BLAME_MISSING, i, NO_REGISTER};
            return true;
        }
    }
    return from + 1 < wrong || is_hidden(input, from) || source_of(input, from).kind != KIND_NATIVE;
}
