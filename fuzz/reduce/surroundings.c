/* Moves that simplify signals, edits, modules, stacks and the other top-level keys. */
#include "emulated/synth/frames.h"
#include "fuzz/reduce/candidate.h"
#include "harness/run/selection.h"

#include <string.h>

/** A signal that handled the overflow lands at the start instead. */
static void drop_overflow(struct candidate *candidate)
{
    struct scenario *scenario = &candidate->scenario;
    struct signal_spec *signal = scenario->signals.items;
    if (scenario->program.function_count == 0)
        return;
    if (stops_include_fault(scenario->stops, scenario->stop_count)) {
        scenario->stop_count = 0;
    } else if (scenario->signals.count && stops_include_fault(signal->at, signal->at_count)) {
        signal->at = stop_from_text(
            candidate, arena_format(candidate->arena, "%s.body", candidate->functions->name.text));
        signal->at_count = 1;
    } else {
        return;
    }
    scenario->program.stack_size = 0;
    for (size_t i = 0; i < scenario->program.function_count; i++)
        candidate->functions[i].recurse = candidate->functions[i].recurse > 0;
}

/** The first change drops them all, and each later one drops one. */
bool drop_surroundings(struct candidate *candidate, size_t n)
{
    enum {
        ALL,
        OVERFLOW,
        SIGNALS,
        EDITS,
        WINDOWS,
        SIZES,
    };
    struct scenario *scenario = &candidate->scenario;
    if (n == ALL || n == OVERFLOW)
        drop_overflow(candidate);
    if ((n == ALL || n == SIGNALS) && scenario->signals.count) {
        scenario->signals = (struct signal_specs){0};
        // They were in the handler.
        scenario->stop_count = scenario->program.function_count ? 0 : scenario->stop_count;
    }
    if (n == ALL || n == EDITS)
        scenario->edit_count = 0;
    if (n == ALL || n == WINDOWS)
        scenario->windows_are_live = false;
    if (n == ALL || n == SIZES)
        scenario->program.stack_size = 0;
    if (n == ALL || n > SIZES)
        scenario->program.vector_length = 0;
    return n <= SIZES + 1;
}

static void remove_signal(struct signal_specs *signals, size_t index)
{
    struct signal_spec *signal = &signals->items[index];
    if (index + 1 < signals->count) {
        signal[1].at = signal->at;
        signal[1].at_count = signal->at_count;
    }
    memmove(signal, signal + 1, (--signals->count - index) * sizeof *signal);
}

/** The function that it landed in calls the handler. */
static void call_handler(struct candidate *candidate, size_t index)
{
    struct signal_specs *signals = &candidate->scenario.signals;
    const struct program *program = &candidate->scenario.program;
    struct signal_spec *signal = &signals->items[index];
    size_t caller = function_in(program, signal->at->text);
    if (caller == SIZE_MAX)
        caller = index ? function_in(program, signal[-1].handler.text) : 0;
    if (caller >= program->function_count)
        return;
    append_call(candidate, &candidate->functions[caller], signal->handler);
    memmove(signal, signal + 1, (--signals->count - index) * sizeof *signal);
}

bool simplify_signal(struct candidate *candidate, size_t n)
{
    enum {
        REMOVE,
        CALL,
        SAME_STACK,
        STACK_ABOVE,
        TRAMPOLINE,
        WALK_FROM,
        STEP_COUNT,
    };
    struct signal_specs *signals = &candidate->scenario.signals;
    size_t index = n / STEP_COUNT;
    if (index >= signals->count)
        return false;
    size_t step = n % STEP_COUNT;
    enum signal_stack *stack = &signals->items[index].stack;
    if (step == REMOVE)
        remove_signal(signals, index);
    else if (step == CALL)
        call_handler(candidate, index);
    else if (step == SAME_STACK)
        *stack = SIGNAL_STACK_SAME;
    else if (step == STACK_ABOVE && *stack == SIGNAL_STACK_BELOW)
        *stack = SIGNAL_STACK_ABOVE;
    else if (step == TRAMPOLINE)
        signals->trampoline = TRAMPOLINE_CFI;
    else if (step == WALK_FROM)
        signals->walks_from_context = false;
    return true;
}

bool drop_edit(struct candidate *candidate, size_t n)
{
    size_t *count = &candidate->scenario.edit_count;
    struct range range;
    if (!nth_range(*count, &n, &range))
        return false;
    memmove(&candidate->edits[range.start], &candidate->edits[range.end],
            (*count - range.end) * sizeof *candidate->edits);
    *count -= range.end - range.start;
    return true;
}

bool simplify_edit(struct candidate *candidate, size_t n)
{
    enum {
        CUT_EVERYTHING,
        VALUE_ZERO,
        VALUE_ONE,
        NO_VALUE_OFFSET,
        NO_TARGET_OFFSET,
        NO_SIZE,
        DROP_LAST_REGISTER,
        DROP_FIRST_REGISTER,
        STEP_COUNT,
    };
    if (n / STEP_COUNT >= candidate->scenario.edit_count)
        return false;
    struct edit *edit = &candidate->edits[n / STEP_COUNT];
    size_t step = n % STEP_COUNT;
    // Most faults in handling a failed read do not care which read it is.
    if (step == CUT_EVERYTHING && edit->kind != EDIT_SET && edit->kind != EDIT_WITHHOLD)
        *edit = (struct edit){.kind = EDIT_CUT};
    else if (step == VALUE_ZERO)
        edit->value = (struct term){0};
    else if (step == VALUE_ONE && (edit->value.name || edit->value.offset))
        edit->value = (struct term){.offset = 1};
    else if (step == NO_VALUE_OFFSET)
        edit->value.offset = 0;
    else if (step == NO_TARGET_OFFSET)
        edit->target.offset = 0;
    else if (step == NO_SIZE)
        edit->size = edit->kind == EDIT_CUT ? edit->size / 2 / WORD_SIZE * WORD_SIZE : 0;
    else if (step >= DROP_LAST_REGISTER && edit->register_count > 1) {
        edit->register_count--;
        edit->registers += step == DROP_FIRST_REGISTER;
    }
    return true;
}

static bool is_named(struct name name, const struct module_description *module)
{
    return name.text && strcmp(name.text, module->name.text) == 0;
}

static void keep_loaded(struct candidate *candidate, struct module_description *module)
{
    module->starts_unloaded = false;
    module->at.text = NULL;
    for (size_t i = 0; i < candidate->scenario.program.function_count; i++) {
        struct actions actions = actions_of(candidate, &candidate->functions[i], 0);
        for (size_t j = 0; j < actions.count; j++)
            if (actions.items[j].kind != ACTION_CALL && is_named(actions.items[j].name, module))
                actions.items[j].name.text = NULL;
        set_actions(candidate, &candidate->functions[i], actions);
    }
}

/** Its functions go on without tables. */
static void give_a_name(struct candidate *candidate, struct module_description *module)
{
    for (size_t i = 0; !module_has_tables(module) && i < candidate->scenario.program.function_count;
         i++)
        if (is_named(candidate->functions[i].module, module))
            candidate->functions[i].unwind_info = UNWIND_INFO_NONE;
    module->is_anonymous = module->is_registered = false;
}

bool simplify_module(struct candidate *candidate, size_t n)
{
    enum {
        NO_BASE,
        NO_BIAS,
        KEEP_LOADED,
        GIVE_A_NAME,
        NO_FORMAT,
        STEP_COUNT,
    };
    if (n / STEP_COUNT >= candidate->scenario.program.module_count)
        return false;
    struct module_description *module = &candidate->modules[n / STEP_COUNT];
    size_t step = n % STEP_COUNT;
    if (step == NO_BASE)
        module->base = 0;
    else if (step == NO_BIAS)
        module->bias = 0;
    else if (step == NO_FORMAT)
        module->format = MODULE_AS_NEEDED;
    else if (step == KEEP_LOADED)
        keep_loaded(candidate, module);
    else
        give_a_name(candidate, module);
    return true;
}

bool simplify_stack(struct candidate *candidate, size_t n)
{
    if (n / 2 >= candidate->scenario.program.stack_count)
        return false;
    if (n % 2)
        candidate->stacks[n / 2].is_above = false;
    else
        candidate->stacks[n / 2].size = 0;
    return true;
}
