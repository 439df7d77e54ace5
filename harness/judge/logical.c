#include "harness/judge/logical.h"

#include "harness/host/logical.h"
#include "harness/judge/slots.h"
#include "support/random.h"

size_t expected_logical_count(const struct judge_input *input, size_t index)
{
    struct frame_source source = source_of(input, index);
    bool can_know =
        source.kind != KIND_NATIVE || (input->declares->reads & TRUESTACK_READS_DEBUG_INFO);
    return can_know && reports_methods(input) ? source.position->frame_count : 0;
}

static bool texts_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/** One frame's logical frames on both sides. */
struct pairing {
    const struct judge_input *input;
    const struct answer *answer;
    size_t index;
    struct frame_source source;
    const struct reported_logical *reported;
    size_t count;
    /** It was stopped between calls, where tables say less. */
    bool is_interrupted;
    /** The walk gave up after it, perhaps half way through it. */
    bool is_unfinished;
};

static struct difference differ(const struct pairing *pairing, enum aspect aspect, size_t logical,
                                bool is_admitted)
{
    return (struct difference){.aspect = aspect,
                               .frame = pairing->index,
                               .number = (uint32_t)logical,
                               .is_admitted = is_admitted};
}

static bool may_leave_out(const struct pairing *pairing, const struct noted_local *local)
{
    const struct damage *damage = pairing->input->damage;
    return pairing->is_interrupted || (damage && local->where.base == IN_REGISTER &&
                                       unwind_set_has(&damage->withheld, local->where.reg));
}

static bool local_is_right(const struct pairing *pairing, const struct reported_local *reported,
                           const struct noted_local *local)
{
    const char *name = answer_text(pairing->answer, reported->name);
    if (!local)
        return !reported->is_live;
    if (name && !texts_equal(name, local->name))
        return false;
    if (!reported->is_live)
        return !local->is_live || may_leave_out(pairing, local);
    return local->is_live && reported->is_reference == (local->type == LOCAL_REFERENCE) &&
           (!reported->type || reported->type == local_type_letter(local->type)) &&
           ((reported->value ^ local->value) & local_type_mask(local->type)) == 0;
}

/** The difference's `expected` is the local's slot. */
static struct difference compare_locals(const struct pairing *pairing, size_t index)
{
    const struct logical_frame *frame = &pairing->source.position->frames[index];
    const struct reported_logical *logical = &pairing->reported[index];
    struct difference wrong = differ(pairing, ASPECT_LOCAL, index, false);
    uint64_t seen = 0;
    _Static_assert(LOCAL_LIMIT <= 64, "a bit for each local");
    for (size_t i = 0; i < logical->local_count; i++) {
        const struct reported_local *reported = &pairing->answer->locals[logical->first_local + i];
        const struct noted_local *local = NULL;
        for (size_t j = 0; j < frame->local_count; j++) {
            local = frame->locals[j].slot == reported->slot ? &frame->locals[j] : local;
            seen |= (uint64_t)(frame->locals[j].slot == reported->slot) << j;
        }
        wrong.expected = reported->slot;
        if (!local_is_right(pairing, reported, local))
            return wrong;
    }
    for (size_t j = 0; j < frame->local_count; j++) {
        wrong.expected = frame->locals[j].slot;
        wrong.is_admitted = pairing->is_unfinished && index + 1 == pairing->count;
        if (frame->locals[j].is_live && !frame->locals[j].is_undescribed && !(seen >> j & 1) &&
            !may_leave_out(pairing, &frame->locals[j]))
            return wrong;
    }
    return differ(pairing, ASPECT_NONE, 0, false);
}

static struct difference compare_one(const struct pairing *pairing, size_t index)
{
    const struct logical_frame *frame = &pairing->source.position->frames[index];
    const struct reported_logical *reported = &pairing->reported[index];
    if (!texts_equal(answer_text(pairing->answer, reported->method), frame->method))
        return differ(pairing, ASPECT_METHOD, index, false);
    if (reported->kind != pairing->source.kind ||
        !texts_equal(answer_text(pairing->answer, reported->compiler),
                     pairing->source.note->compiler))
        return differ(pairing, ASPECT_KIND, index, false);
    if (reported->bci != frame->bci)
        return differ(pairing, ASPECT_BCI, index,
                      reported->bci == NO_BCI && pairing->is_interrupted);
    return (pairing->input->declares->reports & TRUESTACK_REPORTS_LOCALS) &&
                   !pairing->source.is_stated &&
                   !true_frame_at(pairing->input, pairing->index)->origin.source
               ? compare_locals(pairing, index)
               : differ(pairing, ASPECT_NONE, 0, false);
}

/** What is admitted must not hide what is simply wrong. */
static void keep_worse(struct difference *kept, struct difference next)
{
    if (next.aspect != ASPECT_NONE &&
        (kept->aspect == ASPECT_NONE || (kept->is_admitted && !next.is_admitted)))
        *kept = next;
}

/** The outermost logical frame is the physical one's own. */
static struct difference compare_own_method(const struct pairing *pairing)
{
    const struct code_position *position = pairing->source.position;
    if (pairing->count == 0)
        return differ(pairing, position->is_incomplete ? ASPECT_NONE : ASPECT_LOGICAL_END, 0,
                      pairing->is_unfinished);
    const struct reported_logical *own = &pairing->reported[pairing->count - 1];
    if (!texts_equal(answer_text(pairing->answer, own->method), position->frames->method))
        return differ(pairing, ASPECT_METHOD, pairing->count - 1, pairing->is_unfinished);
    if (pairing->count > 1 && pairing->source.kind != KIND_COMPILED)
        return differ(pairing, ASPECT_LOGICAL_SURPLUS, 0, false);
    return differ(pairing, own->kind == pairing->source.kind ? ASPECT_NONE : ASPECT_KIND,
                  pairing->count - 1, false);
}

static struct difference compare_lists(const struct pairing *pairing, size_t true_count)
{
    if (pairing->source.position->knows_only_method)
        return compare_own_method(pairing);
    struct difference worst = differ(pairing, ASPECT_NONE, 0, false);
    for (size_t i = 0; i < pairing->count && i < true_count; i++)
        keep_worse(&worst, compare_one(pairing, i));
    if (pairing->count > true_count)
        return differ(pairing, ASPECT_LOGICAL_SURPLUS, true_count, false);
    if (pairing->count < true_count && worst.aspect == ASPECT_METHOD)
        return differ(pairing, ASPECT_LOGICAL_MISSING, worst.number, false);
    if (pairing->count < true_count)
        keep_worse(&worst,
                   differ(pairing, ASPECT_LOGICAL_END, pairing->count, pairing->is_unfinished));
    return worst;
}

static struct difference compare_methods(const struct judge_input *input, size_t index)
{
    const struct answer *answer = input->answer;
    const struct pairing pairing = {
        .input = input,
        .answer = answer,
        .index = index,
        .source = source_of(input, index),
        .reported = &answer->logicals[answer->frames[index].first_logical],
        .count = answer->frames[index].logical_count,
        .is_interrupted = true_frame_at(input, index)->interrupted,
        .is_unfinished = index == answer->last_shown && answer->ending == TRUESTACK_GAVE_UP,
    };
    size_t true_count = expected_logical_count(input, index);
    struct difference difference =
        true_count ? compare_lists(&pairing, true_count) : differ(&pairing, ASPECT_NONE, 0, false);
    for (size_t i = 0; i < pairing.count && !true_count; i++)
        if (pairing.reported[i].kind != pairing.source.kind)
            keep_worse(&difference, differ(&pairing, ASPECT_KIND, i, false));
    for (size_t i = 0; i < pairing.count; i++)
        difference.is_admitted |= pairing.reported[i].is_guess;
    return difference;
}

/** One activation is one call, until a tail call replaces it. */
static uint64_t activation_of(const struct true_frame *frame)
{
    return mix_bits(mix_bits(frame->origin.entry) + (frame->caller ? frame->caller->call_step : 0));
}

static struct identity *identity_at(const struct judge_input *input, const struct true_frame *frame)
{
    size_t depth = frame->caller ? frame->caller->depth : 0;
    struct code_index *code_index = input->code_index;
    while (code_index->identities.count <= depth)
        *VECTOR_ADD(&code_index->identities) = (struct identity){0};
    return &code_index->identities.items[depth];
}

/**
 * Most identities are the caller's sp, and so no sounder than the step to the caller. If that step
 * fails or goes wrong, it is the finding.
 */
static bool lacks_identity(const struct judge_input *input, size_t index)
{
    const struct answer *answer = input->answer;
    size_t next = index + 1;
    if (input->reach.is_limited && next >= input->reach.sound_frames)
        return true;
    if (index == answer->last_shown)
        return answer->frames[index].identity == 0 &&
               answer->frame_count < input->truth->frames.count;
    return !answer->frames[next].is_hidden &&
           (next == input->truth->frames.count ||
            !is_same_frame(input, &answer->frames[next], true_frame_at(input, next)));
}

/** It gave up on the step to a caller that it hides, so no missing frame will be the finding. */
static bool gave_up_on_identity(const struct judge_input *input, size_t index)
{
    const struct answer *answer = input->answer;
    return index == answer->last_shown && answer->frames[index].identity == 0 &&
           answer->ending == TRUESTACK_GAVE_UP && index + 1 < input->truth->frames.count;
}

static enum aspect identity_aspect(const struct judge_input *input, size_t index)
{
    const struct reported_frame *frames = input->answer->frames;
    const struct true_frame *frame = true_frame_at(input, index);
    const struct identity *known = identity_at(input, frame);
    size_t inner = index;
    while (inner > 0 && frames[inner - 1].is_hidden)
        inner--;
    enum aspect aspect =
        known->value != frames[index].identity && known->activation == activation_of(frame)
            ? ASPECT_IDENTITY_CHANGED
        : inner > 0 && frames[inner - 1].identity == frames[index].identity ? ASPECT_IDENTITY_SHARED
                                                                            : ASPECT_NONE;
    return aspect == ASPECT_NONE || lacks_identity(input, index) ? ASPECT_NONE : aspect;
}

static struct difference compare_identity(const struct judge_input *input, size_t index)
{
    struct difference difference = {identity_aspect(input, index), index,
                                    .reported = input->answer->frames[index].identity};
    if (difference.aspect == ASPECT_IDENTITY_CHANGED) {
        difference.expected = identity_at(input, true_frame_at(input, index))->value;
        difference.is_admitted = gave_up_on_identity(input, index);
    }
    return difference;
}

bool is_rightly_native(const struct judge_input *input, size_t index)
{
    return input->answer->frames[index].logical_count == 0 &&
           (!snapshot_may_have_sources(input->snapshot) || !source_of(input, index).note) &&
           (!(input->declares->reports & TRUESTACK_REPORTS_IDENTITY) ||
            identity_aspect(input, index) == ASPECT_NONE);
}

struct difference compare_logical(const struct judge_input *input, size_t index)
{
    uint32_t reports = input->declares->reports;
    struct difference difference = {.frame = index};
    struct frame_source source = source_of(input, index);
    bool is_unknown = source.is_stated && !source.note;
    if ((reports & TRUESTACK_REPORTS_LOGICAL_FRAMES) && !is_unknown)
        difference = compare_methods(input, index);
    if (reports & TRUESTACK_REPORTS_SLOTS)
        keep_worse(&difference, compare_slots(input, index));
    if (reports & TRUESTACK_REPORTS_IDENTITY)
        keep_worse(&difference, compare_identity(input, index));
    return difference;
}

static bool tables_give_methods(const struct judge_input *input, size_t index)
{
    struct frame_source source = source_of(input, index);
    return !source.is_stated && !true_frame_at(input, index)->interrupted &&
           !source.position->lacks_scopes && !source.position->lacks_step;
}

bool has_found_a_caller(const struct judge_input *input, const struct judgement *judgement)
{
    bool may_lack_methods = judgement->verdict != VERDICT_EXACT &&
                            (input->declares->reports & TRUESTACK_REPORTS_LOGICAL_FRAMES);
    for (size_t i = 1; i < judgement->right_count; i++)
        if (!is_hidden(input, i) && (!may_lack_methods || !tables_give_methods(input, i) ||
                                     compare_methods(input, i).aspect == ASPECT_NONE))
            return true;
    return false;
}

struct difference compare_left_out(const struct judge_input *input)
{
    const struct answer *answer = input->answer;
    uint64_t expected = count_shown(input, answer->frame_count, input->truth->frames.count);
    return (struct difference){
        .aspect = answer->left_out == expected ? ASPECT_NONE : ASPECT_LEFT_OUT,
        .frame = answer->last_shown,
        .reported = answer->left_out,
        .expected = expected,
    };
}

void remember_identities(const struct judge_input *input, size_t count)
{
    if (damage_alters(input->damage) || input->answer->abort_reason != ABORT_NONE)
        return;
    for (size_t i = 0; i < count; i++) {
        const struct true_frame *frame = true_frame_at(input, i);
        const struct reported_frame *reported = &input->answer->frames[i];
        struct identity *known = identity_at(input, frame);
        uint64_t activation = activation_of(frame);
        if (known->activation != activation && !reported->is_hidden && !reported->is_guess &&
            !lacks_identity(input, i) && !gave_up_on_identity(input, i))
            *known = (struct identity){activation, reported->identity};
    }
}

enum diagnosis diagnose_logical(enum aspect aspect)
{
    static const enum diagnosis of_aspect[] = {
        [ASPECT_LOGICAL_END] = DIAGNOSIS_LOGICAL_MISSING,
        [ASPECT_LOGICAL_MISSING] = DIAGNOSIS_LOGICAL_MISSING,
        [ASPECT_LOGICAL_SURPLUS] = DIAGNOSIS_LOGICAL_INVENTED,
        [ASPECT_METHOD] = DIAGNOSIS_WRONG_METHOD,
        [ASPECT_KIND] = DIAGNOSIS_WRONG_KIND,
        [ASPECT_BCI] = DIAGNOSIS_WRONG_BCI,
        [ASPECT_LOCAL] = DIAGNOSIS_WRONG_LOCAL,
        [ASPECT_SLOT] = DIAGNOSIS_WRONG_SLOT,
        [ASPECT_SLOT_MISSING] = DIAGNOSIS_SLOT_MISSING,
        [ASPECT_IDENTITY_CHANGED] = DIAGNOSIS_IDENTITY_CHANGED,
        [ASPECT_IDENTITY_SHARED] = DIAGNOSIS_IDENTITY_SHARED,
        [ASPECT_LEFT_OUT] = DIAGNOSIS_WRONG_COUNT,
    };
    return of_aspect[aspect];
}
