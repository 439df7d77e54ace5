#include "harness/explain/frame_list.h"

#include "harness/explain/listing.h"
#include "harness/host/logical.h"
#include "harness/judge/logical.h"

static const char *printable_text(struct arena *arena, const struct answer *answer, uint32_t text)
{
    return arena_string(arena, printable_name(text ? answer_text(answer, text) : "(no name)").text);
}

static struct noted_local local_of(const struct answer *answer, const struct reported_local *local,
                                   struct arena *arena)
{
    enum local_type type = local->is_reference ? LOCAL_REFERENCE : LOCAL_INT;
    for (enum local_type each = 0; each < LOCAL_REFERENCE && !local->is_reference; each++)
        type = local->type == local_type_letter(each) ? each : type;
    return (struct noted_local){
        .slot = local->slot,
        .type = type,
        .name = local->name ? printable_text(arena, answer, local->name) : NULL,
        .is_live = local->is_live,
        .value = local->value & local_type_mask(type),
    };
}

static void add_methods(struct listed_frame *frame, const struct answer *answer,
                        struct method_range range, struct arena *arena)
{
    struct logical_frame *methods = arena_allocate(arena, range.count, sizeof *methods);
    for (size_t i = 0; i < range.count; i++) {
        const struct reported_logical *given = &answer->logicals[range.first + i];
        methods[i] = (struct logical_frame){
            printable_text(arena, answer, given->method), given->bci,
            arena_allocate(arena, given->local_count, sizeof(struct noted_local)),
            given->local_count};
        for (size_t j = 0; j < given->local_count; j++)
            methods[i].locals[j] = local_of(answer, &answer->locals[given->first_local + j], arena);
        frame->kind = frame_kind_name(given->kind) ? given->kind : frame->kind;
        frame->compiler = answer_text(answer, given->compiler);
    }
    frame->methods = methods;
    frame->method_count = range.count;
}

static void add_slots(struct listed_frame *frame, const struct answer *answer, size_t index,
                      struct arena *arena)
{
    size_t first = answer_first_slot(answer, index);
    size_t count = answer_first_slot(answer, index + 1) - first;
    struct described_slot *slots = arena_allocate(arena, count, sizeof *slots);
    for (size_t i = 0; i < count; i++)
        slots[i] =
            (struct described_slot){answer->slots[first + i].address,
                                    printable_text(arena, answer, answer->slots[first + i].label)};
    frame->described = (struct described_frame){slots, count, false};
}

/** Where it gave methods alone, a row has no pc, and may have the true frame's kind. */
static void add_answer(struct listed_frame *frame, const struct answer_rows *rows, size_t index,
                       struct arena *arena)
{
    const struct judge_input *input = rows->input;
    const struct function_note *note = snapshot_note_at(input->snapshot, frame->code);
    frame->kind = note && note->source ? note->source->kind : KIND_NATIVE;
    if (frame->is_hidden || rows->places)
        frame->kind =
            index < input->truth->frames.count ? source_of(input, index).kind : KIND_INTERPRETED;
    if (index < input->answer->frame_count && input->answer->frames[index].sp)
        frame->sp =
            input->answer->frames[index].sp - (input->declares->habits & TRUESTACK_UNBIASED_SP
                                                   ? input->snapshot->arch->stack_bias
                                                   : 0);
    add_methods(frame, input->answer, answer_rows_methods(rows, index), arena);
    add_slots(frame, input->answer, index, arena);
}

static struct listed_frame frame_at(const struct judge_input *input, size_t index,
                                    struct arena *arena)
{
    const struct true_frame *truth =
        index < input->truth->frames.count ? true_frame_at(input, index) : NULL;
    struct listed_frame frame = {0};
    if (input->answer && index >= input->answer->frame_count) {
        frame.is_hidden = true;
    } else if (input->answer) {
        frame.pc = input->answer->frames[index].pc;
        frame.code = frame.pc - !(truth ? truth->interrupted != NULL : index == 0);
        frame.is_hidden = input->answer->frames[index].is_hidden;
    } else if (truth) {
        frame.pc = truth->pc;
        frame.code = frame_code_address(truth);
    }
    frame.truth = truth && truth->pc == frame.pc ? truth : NULL;
    frame.module = memory_module_at(input->snapshot->map, frame.code);
    struct cfi_range range;
    frame.has_table_entry =
        frame.module && code_index_table_range(input->code_index, frame.module, frame.pc, &range);
    struct function_id function;
    if (code_index_function_at(input->code_index, input->snapshot->map, frame.code, &function))
        frame.function = arena_string(arena, function_name(&function).text);
    return frame;
}

void list_frames_as(const struct runtime_format *format, struct text *text,
                    const struct judge_input *input)
{
    struct arena arena = {0};
    const struct answer *answer = input->answer;
    struct answer_rows rows;
    answer_rows_init(&rows, input);
    size_t count = answer ? rows.count : input->truth->frames.count;
    struct listed_frame *frames = arena_allocate(&arena, count, sizeof *frames);
    for (size_t i = 0; i < count; i++) {
        frames[i] = frame_at(input, i, &arena);
        if (answer)
            add_answer(&frames[i], &rows, i, &arena);
    }
    bool has_reason = answer && answer->ending == TRUESTACK_GAVE_UP && answer->reason[0];
    (format->list ? format->list : format->list_answer)(
        text,
        &(struct frame_list){input->snapshot, frames, count, has_reason ? answer->reason : NULL});
    answer_rows_deinit(&rows);
    arena_deinit(&arena);
}
