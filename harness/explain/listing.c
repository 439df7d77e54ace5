#include "harness/explain/listing.h"

#include "emulated/arch/disassemble.h"
#include "harness/judge/logical.h"
#include "harness/judge/methods.h"
#include "harness/names/labels.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    /** Addresses further than this from S are not on the same stack. */
    STACK_REACH = 64 << 20,
    NAME_WIDTH_LIMIT = 40,
    SP_WIDTH = 16,
    /** With the sp's column, room for most logical frames. */
    METHOD_WIDTH = 24,
    INSTRUCTION_WIDTH = 38,
};

struct name_text stack_address(uint64_t address, uint64_t anchor)
{
    struct name_text name;
    uint64_t distance = address > anchor ? address - anchor : anchor - address;
    if (distance == 0)
        snprintf(name.text, sizeof name.text, "S");
    else if (distance < STACK_REACH)
        snprintf(name.text, sizeof name.text, "S%c0x%lx", address > anchor ? '+' : '-', distance);
    else
        snprintf(name.text, sizeof name.text, "0x%lx", address);
    return name;
}

static const char *register_name(const void *context, uint32_t number)
{
    const struct arch *arch = context;
    return number < REGISTER_LIMIT ? arch->registers[number].name : NULL;
}

struct cfi_names register_names(const struct arch *arch)
{
    return (struct cfi_names){arch, register_name};
}

struct name_text true_pc(const struct judge_input *input, size_t index)
{
    const struct true_frame *frame = true_frame_at(input, index);
    struct function_id function =
        code_index_function_of(input->code_index, input->snapshot->map, frame);
    return label_with_offset(&function, expected_pc(input, frame));
}

static struct name_text reported_pc(const struct judge_input *input, size_t index)
{
    uint64_t pc = input->answer->frames[index].pc;
    for (size_t i = 0; i < input->truth->frames.count; i++)
        if (pc == expected_pc(input, true_frame_at(input, i)))
            return true_pc(input, i);
    struct function_id function;
    if (code_index_function_at(input->code_index, input->snapshot->map, pc, &function))
        return label_with_offset(&function, pc);
    struct name_text name;
    snprintf(name.text, sizeof name.text, "0x%lx", pc);
    return name;
}

void add_reported_frame(struct text *text, const struct judge_input *input, size_t index,
                        uint64_t anchor)
{
    const struct answer *answer = input->answer;
    const struct reported_frame *frame = &answer->frames[index];
    struct difference difference = index < input->truth->frames.count
                                       ? compare_frame(input, index, 0)
                                       : (struct difference){.aspect = ASPECT_PRESENCE};
    if (frame->is_hidden) {
        text_add(text, "(hidden)");
    } else if (difference.aspect == ASPECT_NONE || difference.aspect > ASPECT_REGISTER) {
        text_add(text, "same");
    } else if (difference.aspect == ASPECT_REGISTER) {
        text_add(text, "same, but for %s",
                 input->snapshot->arch->registers[difference.number].name);
    } else {
        text_add(text, "%s", reported_pc(input, index).text);
        if (input->declares->reports & TRUESTACK_REPORTS_SP)
            text_add(text, "   sp=%s",
                     frame->sp ? stack_address(frame->sp, anchor).text : "unknown");
    }
    if (frame->is_guess)
        text_add(text, " (a guess)");
}

const char *ending_of(const struct answer *answer)
{
    if (answer->abort_reason != ABORT_NONE)
        return "(cut off)";
    return answer->ending == TRUESTACK_GAVE_UP    ? "(gave up)"
           : answer->ending == TRUESTACK_COMPLETE ? "(said it was complete)"
                                                  : "(ended)";
}

void answer_rows_init(struct answer_rows *rows, const struct judge_input *input)
{
    *rows = (struct answer_rows){input, input->answer ? input->answer->frame_count : 0, NULL};
    if (!input->answer || !gives_methods_alone(input))
        return;
    rows->places = align_methods(input);
    size_t true_count = input->truth->frames.count;
    while (rows->count <= true_count &&
           (rows->places[rows->count] < input->answer->logical_count ||
            (rows->count < true_count && is_hidden(input, rows->count))))
        rows->count++;
}

void answer_rows_deinit(struct answer_rows *rows)
{
    free(rows->places);
}

struct method_range answer_rows_methods(const struct answer_rows *rows, size_t index)
{
    const struct answer *answer = rows->input->answer;
    if (index >= rows->count)
        return (struct method_range){0};
    if (!rows->places)
        return (struct method_range){answer->frames[index].first_logical,
                                     answer->frames[index].logical_count};
    size_t end =
        index < rows->input->truth->frames.count ? rows->places[index + 1] : answer->logical_count;
    return (struct method_range){rows->places[index], end - rows->places[index]};
}

static void add_reported_row(struct text *text, const struct answer_rows *rows, size_t index,
                             uint64_t anchor, size_t column)
{
    const struct judge_input *input = rows->input;
    bool has_only_methods = rows->places && index < rows->count &&
                            (index == input->truth->frames.count || !is_hidden(input, index));
    if (!input->answer || index > rows->count || has_only_methods)
        return;
    text_pad(text, column);
    if (index < input->answer->frame_count)
        add_reported_frame(text, input, index, anchor);
    else
        text_add(text, "%s", index < rows->count ? "(hidden)" : ending_of(input->answer));
}

void list_frames(struct text *text, const struct judge_input *input, size_t first, size_t end,
                 uint64_t anchor)
{
    const struct answer *answer = input->answer;
    size_t true_count = input->truth->frames.count;
    struct answer_rows rows;
    answer_rows_init(&rows, input);
    size_t width = 0;
    for (size_t i = first; i < end && i < true_count; i++) {
        size_t length = strlen(true_pc(input, i).text);
        width = length > width && length < NAME_WIDTH_LIMIT ? length : width;
    }
    if (answer && (answer->logical_count || rows.places) && width < METHOD_WIDTH)
        width = METHOD_WIDTH;
    size_t pc_column = end > 100 ? 12 : 8;
    size_t sp_column = pc_column + width + 3;
    if (answer) {
        text_pad(text, pc_column);
        text_add(text, "%s", snapshot_chain_name(input->snapshot));
        text_pad(text, sp_column + SP_WIDTH);
        text_add(text, "reported\n");
    }
    for (size_t i = first; i < end && (i < true_count || i < rows.count); i++) {
        text_add(text, "   #%zu", i);
        text_pad(text, pc_column);
        if (i < true_count) {
            text_add(text, "%s", true_pc(input, i).text);
            text_pad(text, sp_column);
            text_add(text, "sp=%s",
                     stack_address(expected_sp(input, true_frame_at(input, i)), anchor).text);
        }
        add_reported_row(text, &rows, i, anchor, sp_column + SP_WIDTH);
        text_add(text, "\n");
        list_logical_frames(text, input, i, answer_rows_methods(&rows, i), sp_column + SP_WIDTH);
    }
    answer_rows_deinit(&rows);
}

void list_registers(struct text *text, const struct judge_input *input)
{
    enum {
        PER_LINE = 3,
        COLUMN_WIDTH = 25,
        INDENT = 8
    };
    const struct arch *arch = input->snapshot->arch;
    for (size_t i = 0; i < input->truth->frames.count; i++) {
        const struct truth_entry *entry = &input->truth->frames.items[i];
        text_add(text, "   #%zu", i);
        text_pad(text, INDENT);
        text_add(text, "pc=0x%lx", entry->frame->pc);
        text_pad(text, INDENT + COLUMN_WIDTH);
        text_add(text, "sp=0x%lx", entry->frame->sp);
        for (size_t j = 0; j < arch->callee_saved_count; j++) {
            text_add(text, "%s", (j + 2) % PER_LINE ? "" : "\n");
            text_pad(text, INDENT + (j + 2) % PER_LINE * COLUMN_WIDTH);
            text_add(text, "%s=", arch->registers[arch->callee_saved[j]].name);
            if (truth_unjudged(input->truth, input->snapshot, i) & (1U << j))
                text_add(text, "(not judged)");
            else
                text_add(text, "0x%lx", entry->frame->registers[j]);
        }
        text_add(text, "\n");
    }
}

static bool instruction_at(const struct snapshot *snapshot, uint64_t pc, struct disassembly *result)
{
    size_t available = 0;
    const uint8_t *code = memory_span(snapshot->map, pc, ACCESS_EXECUTE, &available);
    if (code)
        *result = disassemble(snapshot->arch, code, available, snapshot_pointer_to(snapshot, pc));
    return code != NULL;
}

/** Instructions may vary in length, so the way back is forward from the function's start. */
static uint64_t step_back(const struct snapshot *snapshot, uint64_t start, uint64_t pc,
                          size_t count)
{
    VECTOR(uint64_t) starts = {0};
    struct disassembly instruction;
    uint64_t address = start;
    for (; address < pc && instruction_at(snapshot, address, &instruction);
         address += instruction.size)
        *VECTOR_ADD(&starts) = address;
    uint64_t result = pc;
    if (address == pc && starts.count > 0 && count > 0)
        result = starts.items[count < starts.count ? starts.count - count : 0];
    free(starts.items);
    return result;
}

uint32_t listed_tables(const struct judge_input *input)
{
    uint32_t reads = input->declares ? input->declares->reads & ALL_TABLES : 0;
    return reads ? reads : ALL_TABLES;
}

void list_code(struct text *text, const struct judge_input *input, size_t frame, size_t before,
               size_t after)
{
    const struct snapshot *snapshot = input->snapshot;
    struct function_id function =
        code_index_function_of(input->code_index, snapshot->map, true_frame_at(input, frame));
    uint64_t pc = frame_code_address(true_frame_at(input, frame));
    size_t width = strlen(label_with_offset(&function, pc).text);
    size_t column = 10 + (width < NAME_WIDTH_LIMIT ? width : 0);
    struct cfi_names names = register_names(snapshot->arch);
    struct disassembly instruction;
    for (uint64_t address = step_back(snapshot, function.start, pc, before);
         (address <= pc || (address < function.end && after-- > 0)) &&
         instruction_at(snapshot, address, &instruction);
         address += instruction.size) {
        text_add(text, "   %s ", address == pc ? "->" : "  ");
        struct code_label label = label_of(&function, address);
        text_add(text, "%s+0x%lx", width < NAME_WIDTH_LIMIT ? label.name.text : "",
                 address - label.start);
        text_pad(text, column);
        text_add(text, "%s", instruction.text);
        const struct cfi_row *row = NULL;
        if (code_index_row(input->code_index, snapshot->map, address, listed_tables(input), &row) ==
            CFI_FOUND) {
            text_pad(text, column + INSTRUCTION_WIDTH);
            cfi_format_cfa(text, row, &names);
        }
        text_add(text, "\n");
    }
}
