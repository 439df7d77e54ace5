#include "harness/judge/diagnose.h"

#include "harness/judge/logical.h"

#include <stdio.h>

enum {
    /** Further off than any instruction is long, a pc is simply another pc. */
    NEAR_PC_LIMIT = 16,
};

static uint64_t distance_between(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

static bool repeats_previous(const struct hearing *hearing, size_t index)
{
    const struct answer *answer = hearing->answer;
    return index > 0 && index < answer->frame_count &&
           answer->frames[index].pc == answer->frames[index - 1].pc &&
           (index >= hearing->truth->frames.count ||
            answer->frames[index].pc != expected_pc(hearing, true_frame_at(hearing, index)) ||
            (answer->frames[index].sp == answer->frames[index - 1].sp &&
             !is_same_frame(hearing, &answer->frames[index], true_frame_at(hearing, index))));
}

/** In a recursion the pcs are all alike, so there the sp must fit too. */
static bool is_later_frame(const struct hearing *hearing, size_t index, bool by_pc_alone)
{
    const struct reported_frame *reported = &hearing->answer->frames[index];
    for (size_t i = index + 1; i < hearing->truth->frames.count; i++) {
        const struct true_frame *frame = true_frame_at(hearing, i);
        if (by_pc_alone ? reported->pc == expected_pc(hearing, frame)
                        : is_same_frame(hearing, reported, frame))
            return true;
    }
    return false;
}

static enum diagnosis diagnose_pc(const struct hearing *hearing, size_t index, uint64_t *distance)
{
    const struct snapshot *snapshot = hearing->snapshot;
    uint64_t reported = hearing->answer->frames[index].pc;
    uint64_t expected = expected_pc(hearing, true_frame_at(hearing, index));
    if (((reported ^ expected) & ~snapshot->arch->cpu->signing_mask) == 0)
        return DIAGNOSIS_SIGNATURE_BITS;
    if (repeats_previous(hearing, index))
        return DIAGNOSIS_FRAME_REPEATED;
    if (is_later_frame(hearing, index, true))
        return DIAGNOSIS_CALLER_SKIPPED;
    // An earlier call just before the true one must not make "off by 8" look like a stale slot.
    uint64_t gap = distance_between(reported, expected);
    bool is_stale =
        index > 0 && snapshot_has_seen_call_to_resume_at(
                         snapshot, reported + (true_frame_at(hearing, index)->pc - expected));
    if (gap <= NEAR_PC_LIMIT && (!is_stale || gap == snapshot->arch->return_offset)) {
        *distance = gap;
        return DIAGNOSIS_PC_OFF;
    }
    return is_stale ? DIAGNOSIS_STALE_SLOT : DIAGNOSIS_FRAME_INVENTED;
}

static enum diagnosis diagnose_sp(const struct hearing *hearing, size_t index)
{
    uint64_t bias = hearing->snapshot->arch->stack_bias;
    if (bias && distance_between(hearing->answer->frames[index].sp,
                                 expected_sp(hearing, true_frame_at(hearing, index))) == bias)
        return DIAGNOSIS_STACK_BIAS;
    // A frame found once from the link register and once from memory first shows as a wrong sp.
    if (repeats_previous(hearing, index) || repeats_previous(hearing, index + 1))
        return DIAGNOSIS_FRAME_REPEATED;
    return is_later_frame(hearing, index, false) ? DIAGNOSIS_CALLER_SKIPPED : DIAGNOSIS_WRONG_SP;
}

static enum diagnosis diagnose_presence(const struct hearing *hearing, const struct cause *cause)
{
    size_t index = cause->difference.frame;
    if (index == hearing->truth->frames.count)
        return DIAGNOSIS_PAST_ROOT;
    // A fault in one function's tables must not hide among the stops that merely omit the root.
    bool lacks_only_root = index > 0 && index + 1 == hearing->truth->frames.count &&
                           !snapshot_is_open_ended(hearing->snapshot);
    return lacks_only_root && cause->culprit.blame == BLAME_UNWINDER ? DIAGNOSIS_ROOT_MISSING
                                                                     : DIAGNOSIS_STOPPED_EARLY;
}

struct cause diagnose(const struct hearing *hearing, const struct judgement *judgement)
{
    static const enum diagnosis of_mishap[] = {
        [MISHAP_WILD_READ] = DIAGNOSIS_WILD_READ,
        [MISHAP_DEATH] = DIAGNOSIS_DIED,
        [MISHAP_LOOP] = DIAGNOSIS_LOOP,
        [MISHAP_RUNAWAY] = DIAGNOSIS_RUNAWAY,
    };
    const struct difference *difference = &judgement->difference;
    struct cause cause = {
        .verdict = judgement->verdict,
        .difference = *difference,
        .culprit = assign_blame(hearing, difference),
    };
    if (hearing->answer->mishap != MISHAP_NONE)
        cause.diagnosis = of_mishap[hearing->answer->mishap];
    else if (difference->aspect == ASPECT_PC)
        cause.diagnosis = diagnose_pc(hearing, difference->frame, &cause.distance);
    else if (difference->aspect == ASPECT_SP)
        cause.diagnosis = diagnose_sp(hearing, difference->frame);
    else if (difference->aspect == ASPECT_REGISTER)
        cause.diagnosis = DIAGNOSIS_WRONG_REGISTER;
    else if (difference->aspect > ASPECT_REGISTER)
        cause.diagnosis = diagnose_logical(difference->aspect);
    else
        cause.diagnosis = diagnose_presence(hearing, &cause);
    return cause;
}

struct cause diagnose_loss(const struct hearing *hearing, const struct judgement *judgement)
{
    return (struct cause){
        .verdict = VERDICT_EXACT,
        .diagnosis = DIAGNOSIS_REGISTER_LOST,
        .difference = judgement->loss,
        .culprit = assign_blame(hearing, &judgement->loss),
    };
}

struct name_text diagnosis_text(enum diagnosis diagnosis, uint64_t distance)
{
    struct name_text name;
    if (diagnosis == DIAGNOSIS_PC_OFF && distance)
        snprintf(name.text, sizeof name.text, "pc off by %lu", distance);
    else
        snprintf(name.text, sizeof name.text, "%s", diagnosis_names[diagnosis]);
    return name;
}
