#include "harness/judge/finding.h"

#include "harness/judge/logical.h"
#include "harness/judge/methods.h"
#include "support/random.h"

static void count_logical_frames(struct counts *counts, const struct judge_input *input,
                                 const struct judgement *judgement)
{
    for (size_t i = 0; i < input->truth->frames.count; i++) {
        size_t count = is_hidden(input, i) ? 0 : expected_logical_count(input, i);
        counts->true_logical_frames += count;
        if (count && i < judgement->right_count &&
            (judgement->verdict == VERDICT_EXACT ||
             (gives_methods_alone(input) ? i != judgement->difference.frame
                                         : compare_frame(input, i, 0).aspect == ASPECT_NONE)))
            counts->recovered_logical_frames += count;
    }
}

static void add_registers(struct register_counts *total, const struct register_counts *more)
{
    total->recovered += more->recovered;
    total->lost += more->lost;
    total->unjudged += more->unjudged;
    total->ever_lost |= more->ever_lost;
}

static const char *kind_of_code(const struct judge_input *input)
{
    struct frame_source source = source_of(input, 0);
    return source.note && source.note->compiler ? source.note->compiler
                                                : frame_kind_name(source.kind);
}

void counts_add_walk(struct counts *counts, const struct judge_input *input,
                     const struct judgement *judgement)
{
    counts->stops++;
    counts->applied_edits |= input->damage ? input->damage->applied : 0;
    counts->verdicts[judgement->verdict]++;
    counts->true_frames += count_shown(input, 0, input->truth->frames.count);
    counts->recovered_frames += count_shown(input, 0, judgement->right_count);
    counts->past_frame_0 += has_found_a_caller(input, judgement);
    if (judgement->verdict == VERDICT_GAVE_UP)
        give_ups_add_walk(&counts->give_ups, input->answer);
    if (gives_methods_alone(input))
        by_code_verdicts(&counts->by_code, kind_of_code(input))[judgement->verdict]++;
    if (reports_methods(input) && snapshot_may_have_sources(input->snapshot))
        count_logical_frames(counts, input, judgement);
    if (input->declares->reports & TRUESTACK_REPORTS_REGISTERS)
        add_registers(&counts->registers, &judgement->registers);
}

void counts_add(struct counts *total, const struct counts *more)
{
    total->stops += more->stops;
    total->steps += more->steps;
    total->path += more->path;
    total->applied_edits |= more->applied_edits;
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        total->verdicts[i] += more->verdicts[i];
        total->outside_bodies[i] += more->outside_bodies[i];
    }
    total->true_frames += more->true_frames;
    total->recovered_frames += more->recovered_frames;
    total->true_logical_frames += more->true_logical_frames;
    total->recovered_logical_frames += more->recovered_logical_frames;
    add_registers(&total->registers, &more->registers);
    total->past_frame_0 += more->past_frame_0;
    total->left_out += more->left_out;
    total->not_judged += more->not_judged;
    total->abandoned += more->abandoned;
    for (size_t i = 0; i < TOOLCHAIN_PART_COUNT; i++)
        total->excused[i] += more->excused[i];
    for (size_t i = 0; i < more->give_ups.count; i++)
        give_ups_add(&total->give_ups, more->give_ups.items[i].reason,
                     more->give_ups.items[i].walks);
    by_code_add(&total->by_code, &more->by_code);
}

uint64_t counts_excused(const struct counts *counts)
{
    uint64_t total = 0;
    for (size_t i = 0; i < TOOLCHAIN_PART_COUNT; i++)
        total += counts->excused[i];
    return total;
}

uint64_t counts_outside_bodies(const struct counts *counts)
{
    uint64_t total = 0;
    for (size_t i = 0; i < VERDICT_COUNT; i++)
        total += counts->outside_bodies[i];
    return total;
}

static uint64_t key_of(const struct cause *cause, const struct function_id *function)
{
    uint64_t kind = cause_kind(cause);
    if (concerns_the_root(cause->diagnosis))
        return kind;
    // Modules that take turns at one address have different symbols, or none.
    const void *owner = function->symbol ? (const void *)function->symbol : function->module;
    return mix_bits(mix_bits(mix_bits(function->start) ^ kind) ^ (uintptr_t)owner);
}

void finding_describe(struct finding *finding, const struct judge_input *input,
                      const struct cause *cause)
{
    const struct true_frame *frame = true_frame_at(input, cause->culprit.frame);
    struct function_id function =
        code_index_function_of(input->code_index, input->snapshot->map, frame);
    const struct function_note *note = snapshot_note_at(input->snapshot, frame_code_address(frame));
    finding->key = key_of(cause, &function);
    finding->verdict = cause->verdict;
    finding->diagnosis = cause->diagnosis;
    finding->distance = cause->distance;
    finding->blame = cause->culprit.blame;
    finding->registers = cause->difference.registers;
    finding->traits = UINT32_MAX;
    finding->needs_idleness = finding->is_excused = false;
    finding->is_our_fault =
        finding->blame != BLAME_UNWINDER && note && note->tables_are_right &&
        ((input->declares->reads & (TRUESTACK_READS_EH_FRAME | TRUESTACK_READS_WINDOWS_TABLES)) ||
         (input->declares->reads & RIVAL_TABLES && finding->blame == BLAME_METADATA));
    finding->function_start = function.start;
    finding->function = function_name(&function);
    finding->first_offset = finding->last_offset = frame->pc - function.start;
    const struct code_position *position = source_of(input, cause->culprit.frame).position;
    finding->method.text[0] = '\0';
    if (position->frame_count) {
        finding->method = function_name(&(struct function_id){.symbol = position->frames->method});
        finding->bci = position->frames->bci;
    }
    const struct thread_identity *thread = input->snapshot->thread;
    finding->thread_number = thread ? thread->number : 0;
    finding->thread = thread ? thread_label(thread) : (struct thread_label){""};
    finding->stops = 1;
    finding->pcs = 0;
}

void finding_absorb(struct finding *total, const struct finding *more)
{
    total->stops += more->stops;
    total->pcs += more->pcs;
    total->registers |= more->registers;
    total->traits &= more->traits;
    total->is_our_fault |= more->is_our_fault;
    if (more->function_start != total->function_start)
        return;
    if (more->first_offset < total->first_offset)
        total->first_offset = more->first_offset;
    if (more->last_offset > total->last_offset)
        total->last_offset = more->last_offset;
}
