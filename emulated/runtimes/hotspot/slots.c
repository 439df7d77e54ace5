/* `show --format slots`: what HotSpot's frame::describe() says of each frame in the code cache. */
#include "emulated/runtimes/hotspot/emitter.h"
#include "emulated/runtimes/hotspot/frame_values.h"
#include "emulated/runtimes/hotspot/view.h"

#include <inttypes.h>
#include <string.h>

/** Places in a register window. */
enum {
    WINDOW_ESP = 0,
    WINDOW_ARGUMENTS = 4,
    WINDOW_SAVED_SP = 13,
    ARGUMENT_HOME_WORDS = 6,
};

/** Its addresses are true ones, without the stack bias. */
struct description {
    struct frame_values *values;
    const struct snapshot *snapshot;
    const struct hotspot_port *port;
    const struct true_frame *frame;
    struct hotspot_view view;
    int number;
    uint64_t sp;
    uint64_t unextended_sp;
    uint64_t fp;
    uint64_t top;
};

static uint64_t register_of(const struct snapshot *snapshot, const struct true_frame *frame,
                            uint32_t number)
{
    return frame_word_address(snapshot, frame,
                              &(struct value_location){.base = AT_REGISTER, .reg = number});
}

static uint64_t in_window(const struct description *description, size_t index)
{
    return register_of(description->snapshot, description->frame,
                       description->port->arch->callee_saved[index]);
}

static uint64_t word_at(uint64_t base, int64_t index)
{
    return base + (uint64_t)(index * WORD_SIZE);
}

/** The sp is where the callee's frame ends, which is lower than at the call if that moved it. */
static void find_sps(struct description *description, const struct true_frame *callee)
{
    const struct snapshot *snapshot = description->snapshot;
    const struct arch *arch = snapshot->arch;
    description->sp = description->unextended_sp = description->frame->sp + arch->stack_bias;
    if (!callee || description->frame->interrupted)
        return;
    struct hotspot_view view = hotspot_view_of(snapshot, callee);
    uint64_t fp = register_of(snapshot, callee, arch->fp_register);
    if (description->port->has_windows)
        description->sp =
            (frame_saves(description->frame)->has_window ? fp : callee->sp) + arch->stack_bias;
    else if (view.is_whole && view.role == ROLE_INTERPRETER)
        description->sp = fp + RECORD_SIZE;
    else if (view.is_whole && view.routine->frame_size)
        description->sp = description->unextended_sp = callee->sp + view.routine->frame_size;
}

static void describe_locals(const struct description *description, uint32_t count)
{
    uint64_t first = frame_word_address(description->snapshot, description->frame,
                                        &description->view.routine->first_local);
    if (count)
        frame_values_add(description->values, NO_OWNER, first, BOUNDARY, "locals for #%d",
                         description->number);
    for (uint32_t i = 0; i < count; i++)
        frame_values_add(description->values, description->number, word_at(first, -(int64_t)i),
                         ORDINARY, "local %u", i);
}

static void describe_expression_stack(const struct description *description)
{
    const struct function *function = description->view.routine->function;
    const struct function_note *note =
        snapshot_note_at(description->snapshot, description->view.routine->whole_from);
    if (description->frame->pc < note->body_start)
        return;
    uint64_t begin = description->fp + (uint64_t)description->port->interpreter->monitors_begin;
    uint64_t end = begin - (uint64_t)function->options[HOTSPOT_MONITORS] * MONITOR_SIZE;
    for (uint32_t i = 0; i < function->options[HOTSPOT_OPERANDS]; i++)
        frame_values_add(description->values, description->number, word_at(end, -1 - (int64_t)i),
                         ORDINARY, "stack %u", i);
    if (function->options[HOTSPOT_OPERANDS])
        frame_values_add(description->values, NO_OWNER, word_at(end, -1), BOUNDARY,
                         "expression stack for #%d", description->number);
    if (begin != end) {
        frame_values_add(description->values, description->number, begin, ORDINARY,
                         "monitors begin");
        frame_values_add(description->values, description->number, end, ORDINARY, "monitors end");
    }
}

static void describe_interpreted(const struct description *description)
{
    const struct function *function = description->view.routine->function;
    const struct logical_frame *method = description->view.position->frames;
    frame_values_add(description->values, NO_OWNER, description->top, TITLE,
                     "#%d method %s" HOTSPOT_SIGNATURE " @ %d", description->number, method->method,
                     hotspot_frames_bci(&description->view));
    frame_values_add(description->values, NO_OWNER, description->top, BOUNDARY,
                     "- %u locals %u max stack", function->scopes->slot_count,
                     hotspot_max_stack(function));
    describe_locals(description, function->scopes->slot_count);
    describe_expression_stack(description);
    for (const struct noted_slot *slot = description->port->interpreter->slots; slot->name; slot++)
        frame_values_add(
            description->values, description->number,
            frame_word_address(description->snapshot, description->frame, &slot->where), ORDINARY,
            "interpreter_frame_%s", slot->name);
}

static void describe_entry(const struct description *description)
{
    frame_values_add(description->values, NO_OWNER, description->top, TITLE, "#%d entry frame",
                     description->number);
    for (uint32_t i = 0; i < description->port->adapters->described_call_stub_words; i++)
        frame_values_add(description->values, description->number,
                         word_at(description->fp, -(int64_t)i), ORDINARY, "call_stub word fp - %u",
                         i);
}

static void describe_nmethod(const struct description *description)
{
    const struct hotspot_routine *routine = description->view.routine;
    const struct code_position *position = description->view.position;
    const struct true_frame *frame = description->frame;
    bool is_deoptimised = frame->pc == routine->deoptimised_at && !frame->interrupted;
    frame_values_add(description->values, NO_OWNER, description->top, TITLE,
                     "#%d nmethod 0x%016" PRIx64 " for %s %s" HOTSPOT_SIGNATURE "%s",
                     description->number, routine->blob,
                     routine->role == ROLE_WRAPPER ? "native method" : "method J",
                     position->frames[position->frame_count - 1].method,
                     is_deoptimised || routine->is_deopt_handler ? " (deoptimized)" : "");
}

static void describe_ricochet(const struct description *description)
{
    static const struct {
        const char *name;
        int64_t index;
    } registers[] = {
        {"exact_sender_sp", WINDOW_SAVED_SP},
        {"conversion", 5},
        {"saved_args_base", WINDOW_ARGUMENTS},
        {"saved_args_layout", 3},
        {"saved_target", 2},
        {"continuation", 1},
    };
    for (size_t i = 0; i < COUNT_OF(registers); i++)
        frame_values_add(description->values, description->number,
                         word_at(description->sp, registers[i].index), ORDINARY, "%s reg for #%d",
                         registers[i].name, description->number);
    frame_values_add(description->values, NO_OWNER, in_window(description, WINDOW_ARGUMENTS),
                     ORDINARY, "*saved_args_base for #%d", description->number);
    frame_values_add(description->values, NO_OWNER,
                     in_window(description, WINDOW_SAVED_SP) + description->port->arch->stack_bias,
                     ORDINARY, "*exact_sender_sp+STACK_BIAS for #%d", description->number);
}

static void describe_window(const struct description *description)
{
    for (int i = 0; i < WINDOW_SIZE; i++)
        frame_values_add(description->values, description->number, word_at(description->sp, i),
                         BOUNDARY, "register save area word %d", i);
    if (description->view.role == ROLE_RICOCHET)
        describe_ricochet(description);
    uint64_t esp = in_window(description, WINDOW_ESP);
    if (description->view.role == ROLE_INTERPRETER && esp >= description->sp &&
        esp < description->fp)
        frame_values_add(description->values, NO_OWNER, esp, ORDINARY, "*Lesp");
    for (int i = 0; description->view.role != ROLE_NMETHOD && i < ARGUMENT_HOME_WORDS; i++)
        frame_values_add(description->values, description->number,
                         word_at(description->sp, WINDOW_SIZE + i), ORDINARY,
                         "callee_register_argument_save_area_words %d", i);
}

/** A frame that is being made or unmade has only its sp and the name of its blob. */
static void describe(struct description *description)
{
    static void (*const describers[ROLE_COUNT])(const struct description *) = {
        [ROLE_INTERPRETER] = describe_interpreted,
        [ROLE_NMETHOD] = describe_nmethod,
        [ROLE_WRAPPER] = describe_nmethod,
        [ROLE_CALL_STUB] = describe_entry,
    };
    const struct hotspot_view *view = &description->view;
    bool is_sized = view->routine->frame_size && !description->port->has_windows;
    description->top =
        is_sized ? description->unextended_sp + view->routine->frame_size : description->fp;
    if (!view->is_whole || description->top < description->sp)
        description->top = description->sp;
    frame_values_add(description->values, NO_OWNER, description->sp, BOUNDARY, "sp for #%d",
                     description->number);
    if (view->is_whole && describers[view->role]) {
        frame_values_add(description->values, NO_OWNER, description->unextended_sp, ORDINARY,
                         "unextended_sp for #%d", description->number);
        describers[view->role](description);
    } else {
        frame_values_add(description->values, NO_OWNER, description->top, TITLE, "#%d <%s>",
                         description->number, view->blob_name);
    }
    if (view->is_whole && description->port->has_windows)
        describe_window(description);
}

/** Returns the frame's sp, or 0 if it is not in the code cache. */
static uint64_t describe_frame(struct frame_values *values, const struct snapshot *snapshot,
                               const struct truth *truth, size_t index, int number)
{
    const struct arch *arch = snapshot->arch;
    const struct true_frame *frame = truth->frames.items[index].frame;
    struct description description = {
        .values = values,
        .snapshot = snapshot,
        .port = hotspot_port_for(arch),
        .frame = frame,
        .view = hotspot_view_of(snapshot, frame),
        .number = number,
        .fp = register_of(snapshot, frame, arch->fp_register) + arch->stack_bias,
    };
    if (!description.view.routine)
        return 0;
    find_sps(&description, index ? truth->frames.items[index - 1].frame : NULL);
    describe(&description);
    return description.sp;
}

/** They are the records that claim a word, without the frame's number. */
struct described_frame hotspot_describe(const struct snapshot *snapshot, const struct truth *truth,
                                        size_t index, struct arena *arena)
{
    struct frame_values values = {0};
    const struct true_frame *frame = truth->frames.items[index].frame;
    describe_frame(&values, snapshot, truth, index, 0);
    struct described_slot *slots = arena_allocate(arena, values.values.count, sizeof *slots);
    size_t count = 0;
    for (size_t i = 0; i < values.values.count; i++) {
        const struct frame_value *value = &values.values.items[i];
        const char *suffix = strstr(value->text, " for #");
        size_t length = suffix ? (size_t)(suffix - value->text) : strlen(value->text);
        if (value->owner != NO_OWNER)
            slots[count++] = (struct described_slot){
                value->address, arena_format(arena, "%.*s", (int)length, value->text)};
    }
    frame_values_deinit(&values);
    return (struct described_frame){
        slots, count, !frame->interrupted && hotspot_view_of(snapshot, frame).is_whole};
}

bool hotspot_print_slots(struct text *text, const struct snapshot *snapshot,
                         const struct truth *truth, struct error *error)
{
    struct frame_values values = {0};
    const struct mapping *stack = NULL;
    int count = 0;
    for (size_t i = 0; i < truth->frames.count; i++) {
        uint64_t sp = describe_frame(&values, snapshot, truth, i, count + 1);
        count += sp != 0;
        stack = stack || !sp ? stack : memory_find(snapshot->map, sp);
    }
    text_add(text, "[Describe stack layout]\n");
    if (stack)
        frame_values_print(&values, text, snapshot, stack->start, stack->end);
    bool is_valid = frame_values_validate(&values, text, snapshot);
    frame_values_deinit(&values);
    return is_valid || FAIL_HARNESS(error, "invalid layout");
}
