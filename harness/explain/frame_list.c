#include "harness/explain/frame_list.h"

static struct listed_frame frame_at(const struct judge_input *input, size_t index,
                                    struct arena *arena)
{
    const struct true_frame *truth =
        index < input->truth->frames.count ? true_frame_at(input, index) : NULL;
    struct listed_frame frame = {0};
    if (input->answer) {
        frame.pc = input->answer->frames[index].pc;
        frame.code = frame.pc - (index > 0);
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
    size_t count = input->answer ? input->answer->frame_count : input->truth->frames.count;
    struct listed_frame *frames = arena_allocate(&arena, count, sizeof *frames);
    for (size_t i = 0; i < count; i++)
        frames[i] = frame_at(input, i, &arena);
    format->list(text, &(struct frame_list){input->snapshot, frames, count});
    arena_deinit(&arena);
}
