/* `show --format slots -u`: an unwinder's frames and the slots that it describes, as FrameValues.
 */
#include "emulated/runtimes/hotspot/frame_values.h"
#include "emulated/runtimes/hotspot/hotspot.h"

#include <inttypes.h>

static void add_frame(struct frame_values *values, const struct listed_frame *frame, int number,
                      uint64_t sp)
{
    const struct logical_frame *own =
        frame->method_count ? &frame->methods[frame->method_count - 1] : NULL;
    const char *name = own ? own->method : frame->function;
    if (own && own->bci != NO_BCI)
        frame_values_add(values, NO_OWNER, sp, TITLE, "#%d method %s @ %d", number, name, own->bci);
    else if (name)
        frame_values_add(values, NO_OWNER, sp, TITLE, "#%d <%s>", number, name);
    else
        frame_values_add(values, NO_OWNER, sp, TITLE, "#%d 0x%" PRIx64, number, frame->pc);
    frame_values_add(values, NO_OWNER, sp, BOUNDARY, "unextended_sp for #%d", number);
    for (size_t i = 0; i < frame->described.count; i++)
        frame_values_add(values, number, frame->described.slots[i].address, ORDINARY, "%s for #%d",
                         frame->described.slots[i].label, number);
}

/** Frames have the numbers that the truth's listing of the same guest gives them. */
void hotspot_list_answers_slots(struct text *text, const struct frame_list *list)
{
    const struct snapshot *snapshot = list->snapshot;
    bool is_model = snapshot->image->runtime == &runtime_hotspot;
    uint64_t bias = snapshot->arch->stack_bias;
    const struct mapping *stack = NULL;
    struct frame_values values = {0};
    int number = is_model;
    for (const struct listed_frame *frame = list->frames; frame < list->frames + list->count;
         frame++) {
        if (is_model && frame->kind == KIND_NATIVE && !frame->described.count)
            continue;
        if (!frame->is_hidden && frame->sp) {
            stack = stack ? stack : memory_find(snapshot->map, frame->sp + bias);
            add_frame(&values, frame, number, frame->sp + bias);
        }
        number++;
    }
    text_add(text, "[Describe stack layout]\n");
    if (stack)
        frame_values_print(&values, text, snapshot, stack->start, stack->end);
    for (size_t i = 0; i < values.values.count; i++) {
        const struct frame_value *value = &values.values.items[i];
        if (!stack || value->address < stack->start || value->address >= stack->end)
            text_add(text, " 0x%016" PRIx64 ": %-18s %s\n", value->address, "(off this stack)",
                     value->text);
    }
    if (values.values.count == 0)
        text_add(text, " It gives no frame's sp here.\n");
    frame_values_validate(&values, text, snapshot);
    frame_values_deinit(&values);
}
