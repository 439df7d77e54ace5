/* `show --format inspector`: a stack, in the terms of Maxine's Inspector. */
#include "emulated/runtimes/maxine/layout.h"
#include "emulated/truth/logical.h"
#include "support/text.h"

#include <inttypes.h>

enum {
    BIASED_COLUMN = 13,
    BIT_COLUMN = 28,
    NAME_COLUMN = 41,
};

struct view {
    struct text *text;
    int64_t bias;
    uint64_t pc;
    uint64_t sp;
    const struct code_position *position;
    struct maxine_layout layout;
    uint64_t slot_base;
};

/** Returns false if the slot is no part of a baseline frame's local. */
static bool add_local_name(const struct view *view, int32_t offset)
{
    const struct maxine_layout *layout = &view->layout;
    uint32_t parameters = (uint32_t)layout->parameters_size / MAXINE_JAVA_SLOT_SIZE;
    uint32_t count = parameters + (uint32_t)layout->locals_size / MAXINE_JAVA_SLOT_SIZE;
    for (uint32_t i = 0; i < count; i++) {
        int32_t within = offset - maxine_local_offset(layout, i);
        if (within == MAXINE_SLOT_SIZE)
            text_add(view->text, "local %u [filler]", i);
        else if (within == 0 && i < parameters)
            text_add(view->text, "local %u [parameter %u]", i, i);
        else if (within == 0)
            text_add(view->text, "local %u [non-parameter %u]", i, i - parameters);
        else
            continue;
        return true;
    }
    return false;
}

static void add_slot_name(const struct view *view, int32_t offset)
{
    const struct maxine_layout *layout = &view->layout;
    bool is_baseline = layout->kind == MAXINE_BASELINE;
    bool is_pushed = layout->link_size == MAXINE_SLOT_SIZE;
    bool has_links = !layout->window_area_size;
    if (has_links && offset == maxine_return_offset(layout))
        text_add(view->text, "return address");
    else if (has_links && (is_baseline || layout->kind == MAXINE_BASELINE_TO_OPT) &&
             offset == maxine_caller_fp_offset(layout))
        text_add(view->text, "caller's FP");
    else if (is_pushed && layout->kind >= MAXINE_BASELINE_TO_OPT &&
             offset == layout->frame_size - MAXINE_SLOT_SIZE)
        text_add(view->text, "prologue return");
    else if (is_baseline && offset >= 0 && offset < MAXINE_TEMPLATE_SIZE)
        text_add(view->text, "template slot %d", offset / MAXINE_SLOT_SIZE);
    else if (!add_local_name(view, offset))
        text_add(view->text, "slot %d", offset / MAXINE_SLOT_SIZE);
}

static const struct noted_local *local_at(const struct view *view, int32_t offset)
{
    int64_t from_caller =
        offset - maxine_caller_sp_offset(&view->layout) + view->layout.window_area_size;
    for (size_t i = 0; i < view->position->frame_count; i++) {
        const struct logical_frame *frame = &view->position->frames[i];
        for (size_t j = 0; j < frame->local_count; j++)
            if (frame->locals[j].is_live && frame->locals[j].where.offset == from_caller)
                return &frame->locals[j];
    }
    return NULL;
}

static void add_slot(const struct view *view, int32_t offset)
{
    const struct maxine_layout *layout = &view->layout;
    const struct noted_local *local = local_at(view, offset);
    struct text *text = view->text;
    text_add(text, "   FP%+d", offset);
    text_pad(text, BIASED_COLUMN);
    // With windows, this is what an instruction would add to %fp.
    text_add(text, "biased %+" PRId64,
             offset + view->bias -
                 (layout->window_area_size ? maxine_return_offset(layout) : layout->frame_size));
    text_pad(text, BIT_COLUMN);
    if (layout->kind == MAXINE_BASELINE || offset < layout->frame_size)
        text_add(text, "bit %d%s", (offset + layout->locals_size) / MAXINE_SLOT_SIZE,
                 local && local->type == LOCAL_REFERENCE ? " ref" : "");
    text_pad(text, NAME_COLUMN);
    add_slot_name(view, offset);
    if (local && local->name)
        text_add(text, ": %s", local->name);
    text_add(text, "\n");
}

static void add_compiled_frame(const struct view *view, const char *name)
{
    static const char *const kinds[] = {
        [MAXINE_BASELINE] = "baseline",       [MAXINE_OPT] = "opt",
        [MAXINE_NATIVE] = "native stub",      [MAXINE_ENTRY] = "entry",
        [MAXINE_BASELINE_TO_OPT] = "adapter", [MAXINE_OPT_TO_BASELINE] = "adapter",
    };
    const struct maxine_layout *layout = &view->layout;
    text_add(view->text,
             "%s %s\n   ip 0x%" PRIx64 ", sp 0x%" PRIx64 ", slot base 0x%" PRIx64
             ", frame size %d, bias %s\n",
             kinds[layout->kind], name, view->pc, view->sp, view->slot_base, layout->frame_size,
             view->bias ? "SPARC_V9" : "NONE");
    bool lists_return = layout->kind == MAXINE_BASELINE || layout->link_size == MAXINE_SLOT_SIZE;
    int32_t end = lists_return ? maxine_caller_sp_offset(layout) + layout->parameters_size
                               : layout->frame_size;
    for (int32_t offset = end - MAXINE_SLOT_SIZE; offset >= -layout->locals_size;
         offset -= MAXINE_SLOT_SIZE)
        if (offset < maxine_return_offset(layout) ||
            offset >= maxine_return_offset(layout) + layout->window_area_size)
            add_slot(view, offset);
}

/** `caller_sp` is 0 if it is not known. `name` is NULL for an adapter. */
static void add_frame(struct text *text, const struct arch *arch, struct view view,
                      const struct source_note *note, uint64_t caller_sp, const char *name)
{
    view.text = text;
    view.bias = (int64_t)arch->stack_bias;
    view.layout = maxine_layout_of(arch, note->details);
    view.slot_base = caller_sp ? caller_sp - (uint64_t)maxine_caller_sp_offset(&view.layout)
                               : view.sp + (uint64_t)view.layout.locals_size;
    view.slot_base += (uint64_t)(view.bias + view.layout.window_area_size);
    add_compiled_frame(&view, name                                         ? name
                              : view.layout.kind == MAXINE_BASELINE_TO_OPT ? "BASELINE2OPT"
                              : view.layout.kind == MAXINE_OPT_TO_BASELINE ? "OPT2BASELINE"
                                                                           : "(no method)");
}

static void add_native_frame(struct text *text, size_t number, uint64_t pc, uint64_t sp)
{
    text_add(text, "#%zu native\n", number);
    if (pc)
        text_add(text, "   ip 0x%" PRIx64 ", sp 0x%" PRIx64 "\n", pc, sp);
}

bool maxine_print_inspector(struct text *text, const struct snapshot *snapshot,
                            const struct truth *truth, struct error *error)
{
    (void)error;
    size_t number = 0;
    bool is_in_native_run = false;
    for (size_t i = 0; i < truth->frames.count; i++) {
        const struct true_frame *frame = truth->frames.items[i].frame;
        struct frame_source source = frame_source(snapshot, frame);
        bool is_native = source.kind == KIND_NATIVE || !frame->caller;
        if (is_native && !is_in_native_run)
            add_native_frame(text, number++, frame->pc, frame->sp);
        is_in_native_run = is_native;
        if (is_native)
            continue;
        size_t methods = source.position->frame_count;
        text_add(text, "#%zu ", number++);
        add_frame(text, snapshot->arch,
                  (struct view){.pc = frame->pc, .sp = frame->sp, .position = source.position},
                  source.note, frame->caller->sp,
                  methods ? source.position->frames[methods - 1].method : NULL);
    }
    return true;
}

/** As in the Inspector, the walk gives pcs, sps and methods, and the code at a pc gives the slots.
 */
void maxine_list_inspector(struct text *text, const struct frame_list *list)
{
    size_t number = 0;
    bool is_in_native_run = false;
    for (size_t i = 0; i < list->count; i++) {
        const struct listed_frame *frame = &list->frames[i];
        const struct function_note *code = snapshot_note_at(list->snapshot, frame->code);
        const struct source_note *note = code && !frame->is_hidden ? code->source : NULL;
        bool is_native = !note || note->kind == KIND_NATIVE;
        if (is_native && !is_in_native_run)
            add_native_frame(text, number++, frame->pc, frame->sp);
        is_in_native_run = is_native;
        if (is_native)
            continue;
        text_add(text, "#%zu ", number++);
        add_frame(text, list->snapshot->arch,
                  (struct view){
                      .pc = frame->pc, .sp = frame->sp, .position = position_at(note, frame->code)},
                  note, i + 1 < list->count ? frame[1].sp : 0,
                  frame->method_count ? frame->methods[frame->method_count - 1].method : NULL);
    }
    if (list->reason)
        text_add(text, "#%zu %s\n", number, list->reason);
}
