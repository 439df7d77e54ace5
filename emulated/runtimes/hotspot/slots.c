/* `show --format slots`: what HotSpot's frame::describe() says of each frame in the code cache. */
#include "emulated/runtimes/hotspot/emitter.h"
#include "emulated/runtimes/hotspot/frame_values.h"
#include "emulated/runtimes/hotspot/view.h"

#include <inttypes.h>

enum {
    ORDINARY,
    BOUNDARY,
    TITLE,
};

/** Places in a register window. */
enum {
    WINDOW_ESP = 0,
    WINDOW_ARGUMENTS = 4,
    WINDOW_SAVED_SP = 13,
    ARGUMENT_HOME_WORDS = 6,
};

/** Its addresses are true ones, without the stack bias. */
struct loaded_scenario {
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

static uint64_t in_window(const struct loaded_scenario *loaded, size_t index)
{
    return register_of(loaded->snapshot, loaded->frame, loaded->port->arch->callee_saved[index]);
}

static uint64_t word_at(uint64_t base, int64_t index)
{
    return base + (uint64_t)(index * WORD_SIZE);
}

/** The sp is where the callee's frame ends, which is lower than at the call if that moved it. */
static void find_sps(struct loaded_scenario *loaded, const struct true_frame *callee)
{
    const struct snapshot *snapshot = loaded->snapshot;
    const struct arch *arch = snapshot->arch;
    loaded->sp = loaded->unextended_sp = loaded->frame->sp + arch->stack_bias;
    if (!callee || loaded->frame->interrupted)
        return;
    struct hotspot_view view = hotspot_view_of(snapshot, callee);
    uint64_t fp = register_of(snapshot, callee, arch->fp_register);
    if (loaded->port->has_windows)
        loaded->sp = (frame_saves(loaded->frame)->has_window ? fp : callee->sp) + arch->stack_bias;
    else if (view.is_whole && view.role == ROLE_INTERPRETER)
        loaded->sp = fp + RECORD_SIZE;
    else if (view.is_whole && view.routine->frame_size)
        loaded->sp = loaded->unextended_sp = callee->sp + view.routine->frame_size;
}

static void describe_locals(const struct loaded_scenario *loaded, uint32_t count)
{
    uint64_t first = frame_word_address(loaded->snapshot, loaded->frame,
                                        &loaded->port->interpreter->first_local);
    if (count)
        frame_values_add(loaded->values, NO_OWNER, first, BOUNDARY, "locals for #%d",
                         loaded->number);
    for (uint32_t i = 0; i < count; i++)
        frame_values_add(loaded->values, loaded->number, word_at(first, -(int64_t)i), ORDINARY,
                         "local %u", i);
}

static void describe_expression_stack(const struct loaded_scenario *loaded)
{
    const struct function *function = loaded->view.routine->function;
    const struct function_note *note =
        snapshot_note_at(loaded->snapshot, loaded->view.routine->whole_from);
    if (loaded->frame->pc < note->body_start)
        return;
    uint64_t begin = loaded->fp + (uint64_t)loaded->port->interpreter->monitors_begin;
    uint64_t end = begin - (uint64_t)function->options[HOTSPOT_MONITORS] * MONITOR_SIZE;
    for (uint32_t i = 0; i < function->options[HOTSPOT_OPERANDS]; i++)
        frame_values_add(loaded->values, loaded->number, word_at(end, -1 - (int64_t)i), ORDINARY,
                         "stack %u", i);
    if (function->options[HOTSPOT_OPERANDS])
        frame_values_add(loaded->values, NO_OWNER, word_at(end, -1), BOUNDARY,
                         "expression stack for #%d", loaded->number);
    if (begin != end) {
        frame_values_add(loaded->values, loaded->number, begin, ORDINARY, "monitors begin");
        frame_values_add(loaded->values, loaded->number, end, ORDINARY, "monitors end");
    }
}

static void describe_interpreted(const struct loaded_scenario *loaded)
{
    const struct function *function = loaded->view.routine->function;
    const struct logical_frame *method = loaded->view.position->frames;
    frame_values_add(loaded->values, NO_OWNER, loaded->top, TITLE,
                     "#%d method %s" HOTSPOT_SIGNATURE " @ %d", loaded->number, method->method,
                     method->bci);
    frame_values_add(loaded->values, NO_OWNER, loaded->top, BOUNDARY, "- %u locals %u max stack",
                     function->scopes->slot_count, hotspot_max_stack(function));
    describe_locals(loaded, function->scopes->slot_count);
    describe_expression_stack(loaded);
    for (const struct noted_slot *slot = loaded->port->interpreter->slots; slot->name; slot++)
        frame_values_add(loaded->values, loaded->number,
                         frame_word_address(loaded->snapshot, loaded->frame, &slot->where),
                         ORDINARY, "interpreter_frame_%s", slot->name);
}

static void describe_entry(const struct loaded_scenario *loaded)
{
    frame_values_add(loaded->values, NO_OWNER, loaded->top, TITLE, "#%d entry frame",
                     loaded->number);
    for (uint32_t i = 0; i < loaded->port->adapters->described_call_stub_words; i++)
        frame_values_add(loaded->values, loaded->number, word_at(loaded->fp, -(int64_t)i), ORDINARY,
                         "call_stub word fp - %u", i);
}

static void describe_nmethod(const struct loaded_scenario *loaded)
{
    const struct hotspot_routine *routine = loaded->view.routine;
    const struct code_position *position = loaded->view.position;
    const struct true_frame *frame = loaded->frame;
    bool is_deoptimised = frame->pc == routine->deoptimised_at && !frame->interrupted;
    frame_values_add(loaded->values, NO_OWNER, loaded->top, TITLE,
                     "#%d nmethod 0x%016" PRIx64 " for %s %s" HOTSPOT_SIGNATURE "%s",
                     loaded->number, routine->blob,
                     routine->role == ROLE_WRAPPER ? "native method" : "method J",
                     position->frames[position->frame_count - 1].method,
                     is_deoptimised || routine->is_deopt_handler ? " (deoptimized)" : "");
}

static void describe_ricochet(const struct loaded_scenario *loaded)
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
        frame_values_add(loaded->values, loaded->number, word_at(loaded->sp, registers[i].index),
                         ORDINARY, "%s reg for #%d", registers[i].name, loaded->number);
    frame_values_add(loaded->values, NO_OWNER, in_window(loaded, WINDOW_ARGUMENTS), ORDINARY,
                     "*saved_args_base for #%d", loaded->number);
    frame_values_add(loaded->values, NO_OWNER,
                     in_window(loaded, WINDOW_SAVED_SP) + loaded->port->arch->stack_bias, ORDINARY,
                     "*exact_sender_sp+STACK_BIAS for #%d", loaded->number);
}

static void describe_window(const struct loaded_scenario *loaded)
{
    for (int i = 0; i < WINDOW_SIZE; i++)
        frame_values_add(loaded->values, loaded->number, word_at(loaded->sp, i), BOUNDARY,
                         "register save area word %d", i);
    if (loaded->view.role == ROLE_RICOCHET)
        describe_ricochet(loaded);
    uint64_t esp = in_window(loaded, WINDOW_ESP);
    if (loaded->view.role == ROLE_INTERPRETER && esp >= loaded->sp && esp < loaded->fp)
        frame_values_add(loaded->values, NO_OWNER, esp, ORDINARY, "*Lesp");
    for (int i = 0; loaded->view.role != ROLE_NMETHOD && i < ARGUMENT_HOME_WORDS; i++)
        frame_values_add(loaded->values, loaded->number, word_at(loaded->sp, WINDOW_SIZE + i),
                         ORDINARY, "callee_register_argument_save_area_words %d", i);
}

/** A frame that is being made or unmade has only its sp and the name of its blob. */
static void describe(struct loaded_scenario *loaded)
{
    static void (*const describers[ROLE_COUNT])(const struct loaded_scenario *) = {
        [ROLE_INTERPRETER] = describe_interpreted,
        [ROLE_NMETHOD] = describe_nmethod,
        [ROLE_WRAPPER] = describe_nmethod,
        [ROLE_CALL_STUB] = describe_entry,
    };
    const struct hotspot_view *view = &loaded->view;
    bool is_sized = view->routine->frame_size && !loaded->port->has_windows;
    loaded->top = is_sized ? loaded->unextended_sp + view->routine->frame_size : loaded->fp;
    if (!view->is_whole || loaded->top < loaded->sp)
        loaded->top = loaded->sp;
    frame_values_add(loaded->values, NO_OWNER, loaded->sp, BOUNDARY, "sp for #%d", loaded->number);
    if (view->is_whole && describers[view->role]) {
        frame_values_add(loaded->values, NO_OWNER, loaded->unextended_sp, ORDINARY,
                         "unextended_sp for #%d", loaded->number);
        describers[view->role](loaded);
    } else {
        frame_values_add(loaded->values, NO_OWNER, loaded->top, TITLE, "#%d <%s>", loaded->number,
                         view->blob_name);
    }
    if (view->is_whole && loaded->port->has_windows)
        describe_window(loaded);
}

bool hotspot_print_slots(struct text *text, const struct snapshot *snapshot,
                         const struct truth *truth, struct error *error)
{
    const struct arch *arch = snapshot->arch;
    struct frame_values values = {0};
    const struct mapping *stack = NULL;
    int count = 0;
    for (size_t i = 0; i < truth->frames.count; i++) {
        const struct true_frame *frame = truth->frames.items[i].frame;
        struct loaded_scenario loaded = {
            .values = &values,
            .snapshot = snapshot,
            .port = hotspot_port_for(arch),
            .frame = frame,
            .view = hotspot_view_of(snapshot, frame),
            .fp = register_of(snapshot, frame, arch->fp_register) + arch->stack_bias,
        };
        if (!loaded.view.routine)
            continue;
        loaded.number = ++count;
        find_sps(&loaded, i ? truth->frames.items[i - 1].frame : NULL);
        stack = stack ? stack : memory_find(snapshot->map, loaded.sp);
        describe(&loaded);
    }
    text_add(text, "[Describe stack layout]\n");
    if (stack)
        frame_values_print(&values, text, snapshot, stack->start, stack->end);
    bool is_valid = frame_values_validate(&values, text, snapshot);
    frame_values_deinit(&values);
    return is_valid || FAIL_HARNESS(error, "invalid layout");
}
