#include "harness/judge/walk_result.h"

#include "harness/judge/bodies.h"
#include "harness/judge/further.h"
#include "harness/judge/logical.h"
#include "harness/judge/reach.h"
#include "harness/tables/toolchain.h"

struct fit {
    struct judgement judgement;
    bool tables_agree;
    /** From frame 0's sp up to its caller's. */
    uint64_t distance;
};

static struct fit fit_of(struct judge_input *input)
{
    input->reach = input->damage ? reach_despite_damage(input) : (struct reach){0};
    return (struct fit){.judgement = judge(input)};
}

static void add_tie_breakers(struct fit *fit, const struct judge_input *input)
{
    size_t frame = fit->judgement.difference.frame;
    if (frame == 0 || frame >= input->truth->frames.count)
        return;
    struct table_step step;
    try_tables(input, frame - 1, input->declares->reads, &step);
    fit->tables_agree = step.pc_is_right && step.sp_is_right;
    bool calls_push = input->snapshot->arch->link_register == NO_REGISTER;
    fit->distance =
        true_frame_at(input, frame)->sp - true_frame_at(input, frame - 1)->sp - calls_push;
}

/** Among equals, the chain that the tables describe is the fair one to blame by. */
static bool fits_better(const struct fit *a, const struct fit *b)
{
    const struct difference *first = &a->judgement.difference;
    const struct difference *second = &b->judgement.difference;
    if (a->judgement.verdict != b->judgement.verdict)
        return a->judgement.verdict < b->judgement.verdict;
    if (first->frame != second->frame)
        return first->frame > second->frame;
    if (first->aspect != second->aspect)
        return first->aspect > second->aspect;
    return a->tables_agree != b->tables_agree ? a->tables_agree : a->distance < b->distance;
}

/** Finds the next frame, from `*index` on, to which the answer gives another of its true sps. */
static bool find_other_sp(const struct judge_input *input, const struct truth *truth, size_t *index,
                          uint64_t *sp)
{
    for (; *index < truth->frames.count && *index < input->answer->frame_count; ++*index) {
        const struct true_frame *frame = truth->frames.items[*index].frame;
        *sp = frame->sp + (input->answer->frames[*index].sp - expected_sp(input, frame));
        if (*sp != frame->sp && truth_allows_sp(truth, input->snapshot, *index, *sp))
            return true;
    }
    return false;
}

static bool tables_give_caller(const struct judge_input *input, size_t index)
{
    struct table_step step;
    try_tables(input, index, input->declares->reads, &step);
    return step.pc_is_right;
}

/**
 * A jump to a function's other part can look like a tail call that pops arguments. So an sp is no
 * true one if the walk is lost just after it, and the tables lead on only from the frame's own.
 */
static void adopt_sp(struct truth *truth, const struct judge_input *given, size_t index,
                     uint64_t sp)
{
    struct judge_input input = *given;
    input.truth = truth;
    uint64_t own = true_frame_at(&input, index)->sp;
    size_t next = index + 1;
    bool is_in_doubt =
        next < truth->frames.count &&
        (next >= input.answer->frame_count ||
         input.answer->frames[next].pc != expected_pc(&input, true_frame_at(&input, next))) &&
        tables_give_caller(&input, index);
    truth_set_sp(truth, index, sp);
    if (is_in_doubt && !tables_give_caller(&input, index))
        truth_set_sp(truth, index, own);
}

/** Returns false if that chain is no other than the input's own. */
static bool collect_other(struct truth *other, const struct judge_input *input,
                          enum true_chain chain)
{
    size_t index = 0;
    uint64_t sp = 0;
    if ((chain == CHAIN_OF_CALLS && !find_other_sp(input, input->truth, &index, &sp)) ||
        !truth_collect(other, input->snapshot, chain))
        return false;
    for (; find_other_sp(input, other, &index, &sp); index++)
        adopt_sp(other, input, index, sp);
    return true;
}

static struct judgement judge_best_chain(struct judge_input *input, struct truth *spare)
{
    struct fit best = fit_of(input);
    if (best.judgement.verdict == VERDICT_EXACT)
        return best.judgement;
    enum true_chain best_chain = CHAIN_COUNT;
    struct judge_input other = *input;
    other.truth = spare;
    spare->hides_trampolines = input->truth->hides_trampolines;
    for (enum true_chain chain = 0; chain < CHAIN_COUNT && best.judgement.verdict != VERDICT_EXACT;
         chain++) {
        if (!collect_other(spare, input, chain))
            continue;
        if (best_chain == CHAIN_COUNT)
            add_tie_breakers(&best, input);
        struct fit fit = fit_of(&other);
        add_tie_breakers(&fit, &other);
        if (fits_better(&fit, &best)) {
            best = fit;
            best_chain = chain;
            input->reach = other.reach;
        }
    }
    if (best_chain != CHAIN_COUNT) {
        collect_other(spare, input, best_chain);
        input->truth = spare;
    }
    return best.judgement;
}

static bool level_allows(enum level level, enum verdict verdict)
{
    enum verdict worst = level == LEVEL_SAFE     ? VERDICT_WRONG
                         : level == LEVEL_HONEST ? VERDICT_GAVE_UP
                                                 : VERDICT_EXACT;
    return verdict <= worst;
}

static bool tables_lead_past(const struct judge_input *input, size_t index)
{
    const struct damage *damage = input->damage;
    struct frame_source source = source_of(input, index);
    if (source.kind != KIND_NATIVE)
        return !source.position->lacks_step;
    struct table_step step;
    try_damaged_tables(input, index, ALL_TABLES, damage,
                       damage ? damage->withheld : (struct unwind_set){0}, &step);
    return step.pc_is_right;
}

/** Whether the reference walker, seeing what this unwinder saw, would find the first caller. */
static bool reference_passes_frame_0(const struct judge_input *input)
{
    // No rule says what a runtime's frames are read by, so any damage that the walk met may matter.
    if (input->damage && input->snapshot->image->runtime &&
        input->answer->frames_before_damage != SIZE_MAX)
        return false;
    for (size_t i = 1; i < input->truth->frames.count && tables_lead_past(input, i - 1); i++)
        if (!is_hidden(input, i))
            return true;
    return false;
}

static bool is_loss_excused(const struct judge_input *input, const struct difference *loss)
{
    return input->reach.is_limited && loss->frame >= input->reach.sound_frames;
}

static void add_further_causes(struct walk_result *judged, enum level level)
{
    const struct judge_input *input = &judged->input;
    struct further_fault faults[CAUSES_PER_WALK];
    size_t count = find_further_faults(input, &judged->judgement, level == LEVEL_FULL, faults,
                                       CAUSES_PER_WALK - judged->cause_count);
    for (const struct further_fault *fault = faults; fault < faults + count; fault++) {
        struct judgement alone = {.difference = fault->difference, .loss = fault->difference};
        alone.verdict = fault->is_loss ? VERDICT_EXACT : verdict_of(input, &fault->difference);
        if (fault->is_loss && !is_loss_excused(input, &fault->difference))
            judged->causes[judged->cause_count++] = diagnose_loss(input, &alone);
        else if (!level_allows(level, alone.verdict) && !reach_excuses(&input->reach, &alone))
            judged->causes[judged->cause_count++] = diagnose(input, &alone);
    }
}

static bool is_toolchains(const struct judge_input *input, const struct cause *cause,
                          enum toolchain_part *part)
{
    if (cause->verdict > VERDICT_CUT_SHORT || cause->culprit.blame == BLAME_UNWINDER ||
        cause->difference.aspect > ASPECT_REGISTER)
        return false;
    const struct true_frame *frame = true_frame_at(input, cause->culprit.frame);
    const struct memory_map *map = input->snapshot->map;
    // A root that is marked as the start files mark theirs is hidden from some unwinders.
    if (!frame->caller && !snapshot_is_open_ended(input->snapshot) &&
        cause->culprit.frame == cause->difference.frame && cause->culprit.blame == BLAME_MISSING) {
        *part = TOOLCHAIN_START_UP;
        return true;
    }
    return (cause->culprit.blame == BLAME_MISSING ||
            toolchain_shares_entry_table(input->code_index, map, frame)) &&
           toolchain_part_of(input->code_index, map, frame, input->declares->reads, part);
}

static void excuse_toolchain(struct walk_result *judged)
{
    size_t kept = 0;
    for (size_t i = 0; i < judged->cause_count; i++) {
        if (is_toolchains(&judged->input, &judged->causes[i], &judged->excused_in)) {
            judged->is_excused = true;
            judged->excused = judged->causes[i];
        } else {
            judged->causes[kept++] = judged->causes[i];
        }
    }
    judged->cause_count = kept;
}

void judge_walk(struct walk_result *judged, const struct judge_input *given, enum level level,
                struct truth *spare)
{
    struct judge_input *input = &judged->input;
    const struct judgement *judgement = &judged->judgement;
    *input = *given;
    // More was hidden than the scenario bargained for.
    if (input->damage && input->damage->is_widened && level != LEVEL_SAFE)
        level = LEVEL_HONEST;
    judged->judgement = judge_best_chain(input, spare);
    judged->cause_count = 0;
    bool is_out_of_reach = reach_excuses(&input->reach, judgement);
    judged->is_idle = !is_out_of_reach && level == LEVEL_HONEST &&
                      judgement->verdict == VERDICT_GAVE_UP &&
                      !has_found_a_caller(input, judgement) && reference_passes_frame_0(input);
    if ((!level_allows(level, judgement->verdict) && !is_out_of_reach) || judged->is_idle)
        judged->causes[judged->cause_count++] = diagnose(input, judgement);
    if (level == LEVEL_FULL && judgement->registers.lost > 0 &&
        !is_loss_excused(input, &judgement->loss))
        judged->causes[judged->cause_count++] = diagnose_loss(input, judgement);
    if (judged->cause_count > 0 && !judged->is_idle && judgement->verdict < VERDICT_CRASH)
        add_further_causes(judged, level);
    set_aside_steps_outside_bodies(judged);
    judged->is_excused = false;
    if (!judged->is_idle)
        excuse_toolchain(judged);
    if (input->declares->reports & TRUESTACK_REPORTS_IDENTITY)
        remember_identities(input, judgement->right_count);
}
