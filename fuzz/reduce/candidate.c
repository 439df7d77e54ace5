#include "fuzz/reduce/candidate.h"

#include <ctype.h>
#include <string.h>

static void *copy_array(struct arena *arena, const void *items, size_t count, size_t size)
{
    return count ? arena_copy(arena, items, count * size) : NULL;
}

void candidate_init(struct candidate *candidate, const struct scenario *original,
                    const struct probe_result *probed)
{
    struct scenario *scenario = &candidate->scenario;
    struct program *program = &scenario->program;
    struct arena *arena = &scenario->arena;
    *candidate = (struct candidate){.scenario = *original, .arena = arena, .probed = probed};
    *arena = (struct arena){0};
    program->functions = candidate->functions = copy_array(
        arena, program->functions, program->function_count, sizeof *candidate->functions);
    program->modules = candidate->modules =
        copy_array(arena, program->modules, program->module_count, sizeof *candidate->modules);
    program->stacks = candidate->stacks =
        copy_array(arena, program->stacks, program->stack_count, sizeof *candidate->stacks);
    scenario->edits = candidate->edits =
        copy_array(arena, scenario->edits, scenario->edit_count, sizeof *candidate->edits);
    scenario->known = candidate->known =
        copy_array(arena, scenario->known, scenario->known_count, sizeof *candidate->known);
}

void candidate_deinit(struct candidate *candidate)
{
    scenario_deinit(&candidate->scenario);
}

struct actions actions_of(struct candidate *candidate, const struct function *function,
                          size_t spare)
{
    size_t room = function->call_count + function->module_step_count + spare;
    struct actions actions = {arena_allocate(candidate->arena, room, sizeof *actions.items), 0};
    size_t next = 0;
    for (size_t call = 0; call <= function->call_count; call++) {
        for (; next < function->module_step_count &&
               function->module_steps[next].calls_before == call;
             next++) {
            const struct module_step *step = &function->module_steps[next];
            actions.items[actions.count++] =
                (struct action){step->is_load ? ACTION_LOAD : ACTION_UNLOAD, step->module};
        }
        if (call < function->call_count)
            actions.items[actions.count++] = (struct action){ACTION_CALL, function->calls[call]};
    }
    return actions;
}

void set_actions(struct candidate *candidate, struct function *function, struct actions actions)
{
    struct name *calls = arena_allocate(candidate->arena, actions.count, sizeof *calls);
    struct module_step *steps = arena_allocate(candidate->arena, actions.count, sizeof *steps);
    function->calls = calls;
    function->module_steps = steps;
    function->call_count = function->module_step_count = 0;
    for (size_t i = 0; i < actions.count; i++) {
        const struct action *action = &actions.items[i];
        if (!action->name.text)
            continue;
        if (action->kind == ACTION_CALL)
            calls[function->call_count++] = action->name;
        else
            steps[function->module_step_count++] = (struct module_step){
                function->call_count, action->kind == ACTION_LOAD, action->name};
    }
    if (function->call_count && function->shape == SHAPE_LEAF)
        function->shape = SHAPE_SP;
}

void append_call(struct candidate *candidate, struct function *function, struct name callee)
{
    struct actions actions = actions_of(candidate, function, 1);
    actions.items[actions.count++] = (struct action){ACTION_CALL, callee};
    set_actions(candidate, function, actions);
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

size_t function_in(const struct program *program, const char *text)
{
    size_t length = text ? name_length(text) : 0;
    for (size_t i = 0; length && i < program->function_count; i++) {
        const char *name = program->functions[i].name.text;
        if (strncmp(name, text, length) == 0 && !name[length])
            return i;
    }
    return SIZE_MAX;
}

bool assembly_mentions(const struct function *function, const char *name)
{
    const char *text = function->assembly.count ? function->assembly.items->text : "";
    while (*text) {
        size_t length = name_length(text);
        if (length == strlen(name) && strncmp(text, name, length) == 0)
            return true;
        text += length ? length : 1;
    }
    return false;
}

static bool same_name(struct name a, struct name b)
{
    return a.text && b.text && strcmp(a.text, b.text) == 0;
}

static bool has_module(const struct program *program, struct name name)
{
    for (size_t i = 0; i < program->module_count; i++)
        if (same_name(program->modules[i].name, name))
            return true;
    return false;
}

static void tidy_modules(struct candidate *candidate)
{
    struct program *program = &candidate->scenario.program;
    size_t kept = 0;
    for (size_t i = 0; i < program->module_count; i++) {
        bool is_used = i == 0;
        for (size_t j = 0; j < program->function_count; j++)
            is_used |= same_name(candidate->functions[j].module, candidate->modules[i].name);
        if (is_used)
            candidate->modules[kept++] = candidate->modules[i];
    }
    program->module_count = kept;
    for (size_t i = 0; i < kept; i++)
        if (!has_module(program, candidate->modules[i].at))
            candidate->modules[i].at.text = NULL;
    for (size_t i = 0; i < program->function_count; i++) {
        struct actions actions = actions_of(candidate, &candidate->functions[i], 0);
        for (size_t j = 0; j < actions.count; j++)
            if (actions.items[j].kind != ACTION_CALL && !has_module(program, actions.items[j].name))
                actions.items[j].name.text = NULL;
        set_actions(candidate, &candidate->functions[i], actions);
    }
}

static void tidy_stacks(struct candidate *candidate)
{
    struct program *program = &candidate->scenario.program;
    size_t kept = 0;
    for (size_t i = 0; i < program->stack_count; i++) {
        bool is_used = false;
        for (size_t j = 0; j < program->function_count; j++) {
            struct function *function = &candidate->functions[j];
            if (!function->call_count && !function->noreturn_call.text)
                function->stack.text = NULL;
            is_used |= same_name(function->stack, candidate->stacks[i].name) ||
                       assembly_mentions(function, candidate->stacks[i].name.text);
        }
        for (size_t j = 0; j < candidate->scenario.edit_count; j++) {
            const struct edit *edit = &candidate->edits[j];
            is_used |=
                same_name((struct name){.text = edit->target.name}, candidate->stacks[i].name) ||
                same_name((struct name){.text = edit->value.name}, candidate->stacks[i].name);
        }
        if (is_used)
            candidate->stacks[kept++] = candidate->stacks[i];
    }
    program->stack_count = kept;
}

void candidate_tidy(struct candidate *candidate)
{
    tidy_modules(candidate);
    tidy_stacks(candidate);
}

const struct stop_spec *stop_from_text(struct candidate *candidate, const char *text)
{
    return arena_copy(candidate->arena, &(struct stop_spec){.text = text},
                      sizeof(struct stop_spec));
}

struct redirection {
    struct candidate *candidate;
    const char *const *names;
    const bool *is_gone;
};

static const char *redirect(const struct redirection *to, const char *text, bool is_stop)
{
    size_t index = function_in(&to->candidate->scenario.program, text);
    if (index == SIZE_MAX)
        return text;
    const char *rest = text + name_length(text);
    bool suits_any_function = *rest == '@' || starts_with(rest, ".body");
    if (is_stop && to->is_gone[index] && !suits_any_function)
        rest = "";
    return arena_format(to->candidate->arena, "%s%s", to->names[index], rest);
}

static const struct stop_spec *redirect_stops(const struct redirection *to,
                                              const struct stop_spec *stops, size_t count)
{
    struct stop_spec *copies = arena_allocate(to->candidate->arena, count, sizeof *copies);
    for (size_t i = 0; i < count; i++)
        copies[i].text = redirect(to, stops[i].text, true);
    return copies;
}

void redirect_references(struct candidate *candidate, const char *const *names, const bool *is_gone)
{
    struct redirection to = {candidate, names, is_gone};
    struct scenario *scenario = &candidate->scenario;
    scenario->stops = redirect_stops(&to, scenario->stops, scenario->stop_count);
    for (size_t i = 0; i < scenario->signals.count; i++) {
        struct signal_spec *signal = &scenario->signals.items[i];
        signal->at = redirect_stops(&to, signal->at, signal->at_count);
        signal->handler.text = redirect(&to, signal->handler.text, false);
    }
    for (size_t i = 0; i < scenario->edit_count; i++) {
        candidate->edits[i].target.name = redirect(&to, candidate->edits[i].target.name, false);
        candidate->edits[i].value.name = redirect(&to, candidate->edits[i].value.name, false);
    }
    size_t kept = 0;
    for (size_t i = 0; i < scenario->known_count; i++) {
        struct known known = candidate->known[i];
        size_t index = function_in(&scenario->program, known.function);
        known.function = redirect(&to, known.function, false);
        if (index == SIZE_MAX || !is_gone[index])
            candidate->known[kept++] = known;
    }
    scenario->known_count = kept;
}

bool nth_range(size_t count, size_t *n, struct range *range)
{
    for (size_t length = (count + 1) / 2; length > 0; length /= 2) {
        size_t parts = (count + length - 1) / length;
        if (*n < parts) {
            // From the end, so that what is still to be tried stays in place when a part goes.
            range->end = count - *n * length;
            range->start = range->end > length ? range->end - length : 0;
            return true;
        }
        *n -= parts;
    }
    return false;
}
