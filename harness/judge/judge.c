#include "harness/judge/judge.h"

#include "harness/judge/logical.h"
#include "harness/judge/methods.h"

uint64_t expected_pc(const struct judge_input *input, const struct true_frame *frame)
{
    uint32_t convention = input->declares->pc_convention;
    const struct arch *arch = input->snapshot->arch;
    if (frame->interrupted || convention == TRUESTACK_PC_RESUME)
        return frame->pc;
    if (convention == TRUESTACK_PC_RESUME_MINUS_1)
        return frame->pc - 1;
    // Where the link register holds the call's own address, that is all an unwinder can know.
    if (arch->return_offset)
        return frame->pc - arch->return_offset;
    return frame->call_pc ? frame->call_pc : frame->pc - arch->instruction_size;
}

uint64_t expected_sp(const struct judge_input *input, const struct true_frame *frame)
{
    bool is_unbiased = input->declares->habits & TRUESTACK_UNBIASED_SP;
    return frame->sp + (is_unbiased ? input->snapshot->arch->stack_bias : 0);
}

bool is_same_frame(const struct judge_input *input, const struct reported_frame *reported,
                   const struct true_frame *frame)
{
    return (reported->pc == expected_pc(input, frame) ||
            truth_allows_pc(input->snapshot, frame,
                            reported->pc + (frame->pc - expected_pc(input, frame)))) &&
           (!(input->declares->reports & TRUESTACK_REPORTS_SP) ||
            reported->sp == expected_sp(input, frame) || snapshot_lacks_sp(input->snapshot, frame));
}

static struct difference compare_other_registers(const struct judge_input *input, size_t index)
{
    const struct arch *arch = input->snapshot->arch;
    const struct registers *all = true_frame_at(input, index)->interrupted;
    for (size_t i = 0; i < input->answer->other_count; i++) {
        const struct other_register *other = &input->answer->others[i];
        uint32_t number = (uint32_t)other->value.number;
        if (other->frame == index && arch->registers[number].name && number != arch->sp_register &&
            other->value.low != all->value[number].low &&
            !damage_supplies(input->damage, other->value.low))
            return (struct difference){ASPECT_REGISTER,        index, number, other->value.low,
                                       all->value[number].low, false, 0};
    }
    return (struct difference){.frame = index};
}

static uint32_t judged_among(const struct judge_input *input, size_t index, uint32_t registers)
{
    if (index >= input->reach.spoiled_from)
        registers &= ~input->reach.spoiled;
    return registers ? registers & ~truth_unjudged(input->truth, input->snapshot, index) : 0;
}

bool is_true_value(const struct judge_input *input, const struct true_frame *frame, size_t saved,
                   uint64_t value)
{
    return value == frame->registers[saved] ||
           ((uint32_t)value == (uint32_t)frame->registers[saved] && !frame->interrupted &&
            (snapshot_convention(input->snapshot, frame)->half_preserved >> saved & 1));
}

/** The callee-saved registers that were reported with another value than the true one. */
static uint32_t differing_registers(const struct judge_input *input,
                                    const struct reported_frame *reported,
                                    const struct true_frame *frame)
{
    uint32_t differing = 0;
    for (uint32_t rest = reported->known; rest; rest &= rest - 1) {
        int i = __builtin_ctz(rest);
        differing |= (uint32_t)!is_true_value(input, frame, (size_t)i, reported->registers[i]) << i;
    }
    return differing;
}

static struct difference compare_physical(const struct judge_input *input, size_t index,
                                          uint32_t ignored)
{
    const struct arch *arch = input->snapshot->arch;
    const struct true_frame *frame = true_frame_at(input, index);
    const struct reported_frame *reported = &input->answer->frames[index];
    if (!is_same_frame(input, reported, frame))
        return (struct difference){
            .aspect = reported->pc != expected_pc(input, frame) ? ASPECT_PC : ASPECT_SP,
            .frame = index,
        };
    uint32_t wrong =
        judged_among(input, index, differing_registers(input, reported, frame) & ~ignored);
    if (wrong) {
        int i = __builtin_ctz(wrong);
        return (struct difference){ASPECT_REGISTER,
                                   index,
                                   arch->callee_saved[i],
                                   reported->registers[i],
                                   frame->registers[i],
                                   false,
                                   wrong};
    }
    return frame->interrupted ? compare_other_registers(input, index)
                              : (struct difference){.frame = index};
}

struct difference compare_frame(const struct judge_input *input, size_t index, uint32_t ignored)
{
    if (input->answer->frames[index].is_hidden)
        return (struct difference){.aspect = is_hidden(input, index) ? ASPECT_NONE : ASPECT_PC,
                                   .frame = index};
    struct difference difference = compare_physical(input, index, ignored);
    return difference.aspect == ASPECT_NONE && reports_source(input) ? compare_logical(input, index)
                                                                     : difference;
}

struct register_states compare_registers(const struct judge_input *input, size_t index)
{
    const struct reported_frame *reported = &input->answer->frames[index];
    uint32_t all = (1U << input->snapshot->arch->callee_saved_count) - 1;
    uint32_t right =
        reported->known & ~differing_registers(input, reported, true_frame_at(input, index));
    uint32_t judged = judged_among(input, index, all & ~right & ~input->answer->unasked);
    return (struct register_states){right, judged & reported->known, judged & ~reported->known};
}

/** SFrame loses all but the fp, and those must not hide the loss of the one that it restores. */
static uint32_t register_to_blame_by(const struct judge_input *input, uint32_t lost)
{
    const struct arch *arch = input->snapshot->arch;
    if (input->declares->reads & TRUESTACK_READS_SFRAME)
        for (uint32_t rest = lost; rest; rest &= rest - 1)
            if (arch->callee_saved[__builtin_ctz(rest)] == arch->fp_register)
                return arch->fp_register;
    return arch->callee_saved[__builtin_ctz(lost)];
}

struct difference loss_of(const struct judge_input *input, size_t index, uint32_t lost)
{
    return (struct difference){
        .aspect = ASPECT_REGISTER,
        .frame = index,
        .number = register_to_blame_by(input, lost),
        .registers = lost,
    };
}

/** For a frame with no wrong register. */
static void count_missing_registers(const struct judge_input *input, size_t index,
                                    struct judgement *judgement)
{
    struct register_counts *counts = &judgement->registers;
    struct register_states states = compare_registers(input, index);
    uint32_t all = (1U << input->snapshot->arch->callee_saved_count) - 1;
    if (states.right == all)
        return;
    if (states.lost && counts->lost == 0)
        judgement->loss = loss_of(input, index, states.lost);
    counts->lost += (uint64_t)__builtin_popcount(states.lost);
    counts->unjudged += (uint64_t)__builtin_popcount(all & ~(states.right | states.lost));
    counts->ever_lost |= states.lost;
}

struct difference compare_ends(const struct judge_input *input)
{
    size_t true_count = input->truth->frames.count;
    size_t count = input->answer->frame_count;
    if (count > true_count && !snapshot_is_open_ended(input->snapshot))
        return (struct difference){.aspect = ASPECT_PRESENCE, .frame = true_count};
    if (input->answer->has_left_out && compare_left_out(input).aspect != ASPECT_NONE)
        return compare_left_out(input);
    return (struct difference){.aspect = count < true_count ? ASPECT_PRESENCE : ASPECT_NONE,
                               .frame = count < true_count ? count : true_count};
}

/** True if the frames from `first` on claim nothing false: each is a marked guess, or true. */
static bool only_guesses_are_wrong(const struct judge_input *input, size_t first)
{
    const struct answer *answer = input->answer;
    size_t next = first;
    for (size_t i = first; i < answer->frame_count; i++) {
        if (answer->frames[i].is_guess || (answer->frames[i].is_hidden && i > first))
            continue;
        while (next < input->truth->frames.count &&
               !is_same_frame(input, &answer->frames[i], true_frame_at(input, next)))
            next++;
        if (i == first || next++ >= input->truth->frames.count)
            return false;
    }
    return true;
}

enum verdict verdict_of(const struct judge_input *input, const struct difference *difference)
{
    const struct answer *answer = input->answer;
    if (answer->abort_reason != ABORT_NONE)
        return answer->abort_reason >= ABORT_LOOP ? VERDICT_HANG : VERDICT_CRASH;
    if (difference->aspect == ASPECT_NONE)
        return VERDICT_EXACT;
    if (gives_methods_alone(input))
        return verdict_of_methods(input, difference);
    if (difference->is_admitted)
        return VERDICT_GAVE_UP;
    if (difference->aspect == ASPECT_LEFT_OUT)
        return VERDICT_WRONG;
    if (difference->frame == answer->frame_count ||
        (difference->aspect == ASPECT_LOGICAL_END && difference->frame == answer->last_shown))
        return answer->ending == TRUESTACK_GAVE_UP ? VERDICT_GAVE_UP : VERDICT_CUT_SHORT;
    return only_guesses_are_wrong(input, difference->frame) ? VERDICT_GAVE_UP : VERDICT_WRONG;
}

/** True if an answer has pcs, sps and callee-saved registers, given as the truth has them. */
static bool is_in_plain_terms(const struct judge_input *input)
{
    const struct declaration *declares = input->declares;
    const uint32_t of_source =
        TRUESTACK_REPORTS_LOGICAL_FRAMES | TRUESTACK_REPORTS_LOCALS | TRUESTACK_REPORTS_IDENTITY;
    return (declares->reports & ~of_source) ==
               (TRUESTACK_REPORTS_SP | TRUESTACK_REPORTS_REGISTERS) &&
           declares->pc_convention == TRUESTACK_PC_RESUME && !declares->hides &&
           !(declares->habits & TRUESTACK_UNBIASED_SP) && input->answer->other_count == 0;
}

/**
 * Passes over the frames of such an answer that are a whole copy of the truth. Whatever the rules
 * excuse or demand, they can find nothing in those.
 */
static size_t skip_copies(const struct judge_input *input, size_t index, size_t end)
{
    size_t register_count = input->snapshot->arch->callee_saved_count;
    const struct truth_entry *entries = input->truth->frames.items;
    const struct reported_frame *reported = &input->answer->frames[index];
    bool has_source = reports_source(input);
    for (; index < end; index++, reported++) {
        const struct true_frame *frame = entries[index].frame;
        if (reported->pc != frame->pc || reported->sp != frame->sp ||
            reported->known != (1U << register_count) - 1 ||
            memcmp(reported->registers, frame->registers, register_count * sizeof(uint64_t)) != 0 ||
            (has_source && !is_rightly_native(input, index)))
            break;
    }
    return index;
}

// Flattened, so that a frame that is right builds no difference in memory.
__attribute__((flatten)) struct judgement judge(const struct judge_input *input)
{
    if (gives_methods_alone(input))
        return judge_methods(input);
    size_t true_count = input->truth->frames.count;
    size_t reported_count = input->answer->frame_count;
    size_t common = true_count < reported_count ? true_count : reported_count;
    struct judgement judgement = {0};
    struct difference admitted = {0};
    bool is_plain = is_in_plain_terms(input);
    size_t i = 0;
    for (; (i = is_plain ? skip_copies(input, i, common) : i) < common; i++) {
        struct difference difference = compare_frame(input, i, 0);
        if (difference.is_admitted) {
            admitted = admitted.aspect == ASPECT_NONE ? difference : admitted;
        } else if (difference.aspect != ASPECT_NONE) {
            judgement.difference = difference;
            break;
        }
        // Frame 0's registers were handed to the unwinder, so repeating them shows nothing.
        if (i > 0 && !input->answer->frames[i].is_hidden)
            count_missing_registers(input, i, &judgement);
    }
    struct register_counts *registers = &judgement.registers;
    registers->recovered = count_shown(input, 1, i) * input->snapshot->arch->callee_saved_count -
                           registers->lost - registers->unjudged;
    judgement.right_count = i + (judgement.difference.aspect >= ASPECT_REGISTER);
    if (i == common)
        judgement.difference = compare_ends(input);
    if (judgement.difference.aspect == ASPECT_NONE && admitted.aspect != ASPECT_NONE)
        judgement.difference = admitted;
    judgement.verdict = verdict_of(input, &judgement.difference);
    return judgement;
}
