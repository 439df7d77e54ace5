#include "harness/judge/traits.h"

#include "harness/judge/logical.h"
#include "harness/tables/toolchain.h"
#include "support/words.h"

const char *const trait_names[TRAIT_COUNT] = {
    [TRAIT_INNERMOST] = "frame_0",
    [TRAIT_PROLOGUE] = "prologue",
    [TRAIT_EPILOGUE] = "epilogue",
    [TRAIT_LAST_CALL] = "noreturn_call",
    [TRAIT_INTERRUPTED] = "interrupted",
    [TRAIT_TRAMPOLINE] = "signal_frame",
    [TRAIT_OUTERMOST] = "outermost",
    [TRAIT_NO_TABLE] = "no_table",
    [TRAIT_BAD_TABLE] = "malformed_table",
    [TRAIT_DEBUG_FRAME] = "debug_frame",
    [TRAIT_WIN64] = "win64",
    [TRAIT_CFA_FROM_FP] = "cfa_from_fp",
    [TRAIT_CFA_FROM_OTHER] = "cfa_from_other_register",
    [TRAIT_CFA_EXPRESSION] = "cfa_expression",
    [TRAIT_LINK_REGISTER] = "return_address_in_register",
    [TRAIT_REGISTER_RULE] = "register_rule",
    [TRAIT_VALUE_RULE] = "value_rule",
    [TRAIT_EXPRESSION_RULE] = "expression_rule",
    [TRAIT_SIGNED] = "sign",
    [TRAIT_START_UP] = "start_up_code",
    [TRAIT_LINKER_STUB] = "linker_stub",
};

static uint32_t trait_if(bool holds, enum trait trait)
{
    return (uint32_t)holds << trait;
}

static uint32_t traits_of_row(const struct arch *arch, const struct cfi_row *row)
{
    bool has_base = row->cfa.kind == CFI_RULE_REGISTER;
    enum cfi_rule_kind return_rule = cfi_row_rule(row, row->return_column).kind;
    uint32_t traits = trait_if(has_base && row->cfa.base == arch->fp_register, TRAIT_CFA_FROM_FP) |
                      trait_if(has_base && row->cfa.base != arch->fp_register &&
                                   row->cfa.base != arch->sp_register,
                               TRAIT_CFA_FROM_OTHER) |
                      trait_if(row->cfa.kind == CFI_RULE_VAL_EXPRESSION, TRAIT_CFA_EXPRESSION) |
                      trait_if(return_rule == CFI_RULE_NONE || return_rule == CFI_RULE_SAME_VALUE,
                               TRAIT_LINK_REGISTER) |
                      trait_if(row->return_address_signed, TRAIT_SIGNED);
    for (const struct cfi_rule *rule = row->rules; rule < row->rules + row->rule_count; rule++)
        // A register window is described in that way in every function.
        traits |= trait_if(rule->kind == CFI_RULE_REGISTER && !row->window, TRAIT_REGISTER_RULE) |
                  trait_if(rule->kind == CFI_RULE_VAL_OFFSET, TRAIT_VALUE_RULE) |
                  trait_if(rule->kind >= CFI_RULE_EXPRESSION, TRAIT_EXPRESSION_RULE);
    return traits;
}

static uint32_t traits_of_table(const struct judge_input *input, size_t index)
{
    struct table_step step;
    uint32_t reads = input->declares->reads;
    try_tables(input, index, reads & RIVAL_TABLES ? reads : ALL_TABLES, &step);
    if (step.lookup != CFI_FOUND)
        return 1U << (step.lookup == CFI_NO_FDE ? TRAIT_NO_TABLE : TRAIT_BAD_TABLE);
    return trait_if(step.found.format == &debug_frame_format, TRAIT_DEBUG_FRAME) |
           trait_if(step.found.format == &win64_format, TRAIT_WIN64) |
           trait_if(step.row->is_implied, TRAIT_NO_TABLE) |
           traits_of_row(input->snapshot->arch, step.row);
}

static uint32_t traits_of_place(const struct judge_input *input, const struct true_frame *frame)
{
    const struct function_note *note = snapshot_note_at(input->snapshot, frame_code_address(frame));
    if (frame->interrupted)
        return trait_if(note && frame->pc < note->body_start, TRAIT_PROLOGUE) |
               trait_if(note && frame->pc >= note->body_end, TRAIT_EPILOGUE);
    struct function_id function =
        code_index_function_of(input->code_index, input->snapshot->map, frame);
    return trait_if(frame->pc == function.end, TRAIT_LAST_CALL);
}

static uint32_t traits_of_author(const struct judge_input *input, const struct true_frame *frame)
{
    enum toolchain_part part = TOOLCHAIN_PART_COUNT;
    toolchain_part_of(input->code_index, input->snapshot->map, frame, input->declares->reads,
                      &part);
    return trait_if(part == TOOLCHAIN_START_UP, TRAIT_START_UP) |
           trait_if(part == TOOLCHAIN_STUBS, TRAIT_LINKER_STUB);
}

uint32_t traits_of_step(const struct judge_input *input, const struct cause *cause)
{
    size_t index = cause->culprit.frame;
    const struct true_frame *frame = true_frame_at(input, index);
    struct frame_source source = source_of(input, index);
    return trait_if(index == 0, TRAIT_INNERMOST) |
           trait_if(index > 0 && frame->interrupted, TRAIT_INTERRUPTED) |
           trait_if(is_trampoline(frame), TRAIT_TRAMPOLINE) |
           trait_if(!frame->caller, TRAIT_OUTERMOST) | traits_of_place(input, frame) |
           (cause->culprit.blame == BLAME_UNWINDER ? 0 : traits_of_author(input, frame)) |
           (source.kind == KIND_NATIVE ? traits_of_table(input, index) : 0);
}

void add_function_traits(struct text *words, const struct judge_input *input,
                         const struct cause *cause)
{
    const struct true_frame *frame = true_frame_at(input, cause->culprit.frame);
    const struct function_note *note = snapshot_note_at(input->snapshot, frame_code_address(frame));
    struct frame_source source = source_of(input, cause->culprit.frame);
    for (const char *const *tag = note ? note->tags : NULL; tag && *tag; tag++)
        words_add(words, *tag);
    if (!note && source.kind != KIND_NATIVE)
        words_add(words, source.note && source.note->compiler ? source.note->compiler
                                                              : frame_kind_name(source.kind));
}
