#include "harness/judge/diagnose.h"

#include "harness/judge/logical.h"
#include "harness/judge/methods.h"

enum {
    /** Further off than any instruction is long, a pc is simply another pc. */
    NEAR_PC_LIMIT = 16,
};

static uint64_t distance_between(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

static bool repeats_previous(const struct judge_input *input, size_t index)
{
    const struct answer *answer = input->answer;
    return index > 0 && index < answer->frame_count &&
           answer->frames[index].pc == answer->frames[index - 1].pc &&
           (index >= input->truth->frames.count ||
            answer->frames[index].pc != expected_pc(input, true_frame_at(input, index)) ||
            (answer->frames[index].sp == answer->frames[index - 1].sp &&
             !is_same_frame(input, &answer->frames[index], true_frame_at(input, index))));
}

/** In a recursion the pcs are all alike, so there the sp must fit too. */
static bool is_later_frame(const struct judge_input *input, size_t index, bool by_pc_alone)
{
    const struct reported_frame *reported = &input->answer->frames[index];
    for (size_t i = index + 1; i < input->truth->frames.count; i++) {
        const struct true_frame *frame = true_frame_at(input, i);
        if (by_pc_alone ? reported->pc == expected_pc(input, frame)
                        : is_same_frame(input, reported, frame))
            return true;
    }
    return false;
}

static enum diagnosis diagnose_pc(const struct judge_input *input, size_t index, uint64_t *distance)
{
    const struct snapshot *snapshot = input->snapshot;
    uint64_t reported = input->answer->frames[index].pc;
    uint64_t expected = expected_pc(input, true_frame_at(input, index));
    if (((reported ^ expected) & ~snapshot->arch->signing_mask) == 0)
        return DIAGNOSIS_SIGNATURE_BITS;
    if (repeats_previous(input, index))
        return DIAGNOSIS_FRAME_REPEATED;
    if (is_later_frame(input, index, true))
        return DIAGNOSIS_CALLER_SKIPPED;
    // An earlier call just before the true one must not make "off by 8" look like a stale slot.
    uint64_t gap = distance_between(reported, expected);
    bool is_stale =
        index > 0 && snapshot_has_seen_call_to_resume_at(
                         snapshot, reported + (true_frame_at(input, index)->pc - expected));
    if (gap <= NEAR_PC_LIMIT && (!is_stale || gap == snapshot->arch->return_offset)) {
        *distance = gap;
        return DIAGNOSIS_PC_OFF;
    }
    return is_stale ? DIAGNOSIS_STALE_SLOT : DIAGNOSIS_FRAME_INVENTED;
}

static enum diagnosis diagnose_sp(const struct judge_input *input, size_t index)
{
    uint64_t bias = input->snapshot->arch->stack_bias;
    if (bias && distance_between(input->answer->frames[index].sp,
                                 expected_sp(input, true_frame_at(input, index))) == bias)
        return DIAGNOSIS_STACK_BIAS;
    // A frame found once from the link register and once from memory first shows as a wrong sp.
    if (repeats_previous(input, index) || repeats_previous(input, index + 1))
        return DIAGNOSIS_FRAME_REPEATED;
    return is_later_frame(input, index, false) ? DIAGNOSIS_CALLER_SKIPPED : DIAGNOSIS_WRONG_SP;
}

static enum diagnosis diagnose_presence(const struct judge_input *input, const struct cause *cause)
{
    size_t index = cause->difference.frame;
    if (index == input->truth->frames.count)
        return DIAGNOSIS_PAST_ROOT;
    // A fault in one function's tables must not hide among the stops that merely omit the root.
    bool lacks_only_root = index > 0 && index + 1 == input->truth->frames.count &&
                           !snapshot_is_open_ended(input->snapshot) && !gives_methods_alone(input);
    return lacks_only_root && cause->culprit.blame == BLAME_UNWINDER ? DIAGNOSIS_ROOT_MISSING
                                                                     : DIAGNOSIS_STOPPED_EARLY;
}

struct cause diagnose(const struct judge_input *input, const struct judgement *judgement)
{
    static const enum diagnosis of_abort[] = {
        [ABORT_WILD_READ] = DIAGNOSIS_WILD_READ,
        [ABORT_DEATH] = DIAGNOSIS_DIED,
        [ABORT_LOOP] = DIAGNOSIS_LOOP,
        [ABORT_RUNAWAY] = DIAGNOSIS_RUNAWAY,
    };
    const struct difference *difference = &judgement->difference;
    struct cause cause = {
        .verdict = judgement->verdict,
        .difference = *difference,
        .culprit = assign_blame(input, difference),
    };
    if (input->answer->abort_reason != ABORT_NONE)
        cause.diagnosis = of_abort[input->answer->abort_reason];
    else if (difference->aspect == ASPECT_PC && gives_methods_alone(input))
        cause.diagnosis = diagnose_step_to_method(input, difference);
    else if (difference->aspect == ASPECT_PC)
        cause.diagnosis = diagnose_pc(input, difference->frame, &cause.distance);
    else if (difference->aspect == ASPECT_SP)
        cause.diagnosis = diagnose_sp(input, difference->frame);
    else if (difference->aspect == ASPECT_REGISTER)
        cause.diagnosis = DIAGNOSIS_WRONG_REGISTER;
    else if (difference->aspect > ASPECT_REGISTER)
        cause.diagnosis = diagnose_logical(difference->aspect);
    else
        cause.diagnosis = diagnose_presence(input, &cause);
    return cause;
}

struct cause diagnose_loss(const struct judge_input *input, const struct judgement *judgement)
{
    return (struct cause){
        .verdict = VERDICT_EXACT,
        .diagnosis = DIAGNOSIS_REGISTER_LOST,
        .difference = judgement->loss,
        .culprit = assign_blame(input, &judgement->loss),
    };
}
