/* What no runtime can build. */
#include "emulated/synth/lowering.h"

#include "emulated/synth/key.h"
#include "emulated/synth/placement.h"
#include "emulated/synth/synthesise.h"

static unsigned keys_given(const struct function *function)
{
    unsigned given =
        (function->scope_count > 1 ? TAKES_INLINED : 0U) | (function->size ? TAKES_SIZE : 0U) |
        (function->save_count ? TAKES_SAVES : 0U) | (function->recurse ? TAKES_RECURSE : 0U) |
        (has_given_code(function) ? TAKES_CODE : 0U) | (function->blob ? TAKES_BLOB : 0U) |
        (function->tail_call.text ? TAKES_TAIL_CALL : 0U);
    for (size_t i = 0; i < function->scope_count; i++) {
        const struct scope *scope = &function->scopes[i];
        given |= (scope->has_bci ? TAKES_BCI : 0U) | (scope->local_count ? TAKES_LOCALS : 0U);
        for (size_t j = 0; j < scope->local_count; j++)
            given |= scope->locals[j].is_in_register ? TAKES_REGISTER_LOCALS : 0U;
    }
    return given;
}

/** A key that the function has and its shape does not take, or NULL. */
static const char *surplus_key(const struct function *function)
{
    static const char *const by_bit[] = {"bci",  "inlined",  "locals",  "register",
                                         "size", "saves",    "recurse", "asm or bytes",
                                         "blob", "tail_call"};
    for (const struct key *key = function_keys; key->name; key++)
        if (key->is_native_only && key_is_given(key, function))
            return key->name;
    if (function->module_step_count > 0)
        return "load or unload";
    if (function->call_count > 0 && (function->managed->takes & TAKES_TAIL_CALL))
        return "calls";
    const struct runtime_key *keys = function->managed->runtime->keys;
    for (size_t i = 0; keys && keys[i].name; i++)
        if (function->options[i] && !(keys[i].shapes & runtime_shape_bit(function->managed)))
            return keys[i].name;
    unsigned surplus = keys_given(function) & ~function->managed->takes;
    return surplus ? by_bit[__builtin_ctz(surplus)] : NULL;
}

static bool check_managed(const struct function *function, const struct runtime *runtime,
                          struct error *error)
{
    const struct runtime_shape *shape = function->managed;
    struct name name = function->name;
    if (shape->runtime != runtime)
        return FAIL_AT(error, name.place, "a program has one runtime, but this has %s and %s",
                       runtime->name, shape->runtime->name);
    const char *key = surplus_key(function);
    if (key)
        return FAIL_AT(error, name.place, "'%s' is a %s frame, which takes no '%s'", name.text,
                       shape->name, key);
    if (function->call_count > MANAGED_CALL_LIMIT)
        return FAIL_AT(error, name.place, "'%s' makes %zu calls; a method's limit is %d", name.text,
                       function->call_count, MANAGED_CALL_LIMIT);
    return !runtime->check || runtime->check(function, error);
}

/** Its scopes go into DWARF, which only an ELF module that unwinders are told of can offer. */
static bool check_native(const struct program *program, const struct function *function,
                         uint64_t pe_modules, struct error *error)
{
    struct name name = function->name;
    if (function->blob)
        return FAIL_AT(error, name.place, "'%s' is native, and 'blob' needs a runtime's frame",
                       name.text);
    if (function->scope_count == 0)
        return true;
    if (keys_given(function) & TAKES_LOCALS)
        return FAIL_AT(error, name.place, "'%s' is native, and 'locals' need a runtime's frame",
                       name.text);
    for (size_t i = 0; i < function->scope_count; i++)
        if (function->scopes[i].has_bci && function->scopes[i].bci == 0)
            return FAIL_AT(error, name.place, "'%s' has a line 0, but lines count from 1",
                           name.text);
    size_t module = module_index(program, &function->module);
    bool has_dwarf =
        !(pe_modules >> module & 1) && !module_description(program, module)->is_anonymous;
    return has_dwarf || FAIL_AT(error, name.place,
                                "'%s' is in a module without DWARF, so it cannot have 'method', "
                                "'line' or 'inlined'",
                                name.text);
}

static bool check_functions(const struct program *program, struct error *error)
{
    const struct runtime *runtime = runtime_of_program(program);
    uint64_t pe_modules = win64_modules(program);
    uint64_t items = 0;
    for (size_t i = 0; i < program->function_count; i++) {
        const struct function *function = &program->functions[i];
        if (function->managed ? !check_managed(function, runtime, error)
                              : !check_native(program, function, pe_modules, error))
            return false;
        uint64_t own = function->managed && !function->scope_count;
        for (size_t j = 0; j < function->scope_count; j++)
            own += 1 + function->scopes[j].local_count;
        items += own * (function->recurse + 1);
        if (items > SOURCE_ITEM_LIMIT)
            return FAIL_AT(error, function->name.place,
                           "with '%s', the stack may pass the limit of %d methods and locals",
                           function->name.text, SOURCE_ITEM_LIMIT);
    }
    return true;
}

bool *find_those_under_runtime(const struct program *program, const struct call_graph *graph,
                               struct arena *arena)
{
    bool *is_under = arena_allocate(arena, program->function_count, sizeof *is_under);
    for (size_t rank = program->function_count; rank-- > 0;) {
        size_t i = graph->callees_first[rank];
        for (size_t call = 0; call < callee_count(&program->functions[i]); call++)
            is_under[graph->callees[i][call]] |= is_under[i] || program->functions[i].managed;
    }
    return is_under;
}

/** A runtime keeps one record of its newest frame, and expects every entry to come back. */
static bool check_entries(const struct program *program, const struct call_graph *graph,
                          struct arena *arena, struct error *error)
{
    const bool *is_under = find_those_under_runtime(program, graph, arena);
    bool *leads_in = arena_allocate(arena, program->function_count, sizeof *leads_in);
    for (size_t rank = 0; rank < program->function_count; rank++) {
        size_t i = graph->callees_first[rank];
        const struct function *function = &program->functions[i];
        leads_in[i] = function->managed != NULL;
        for (size_t call = 0; call < callee_count(function); call++)
            leads_in[i] |= leads_in[graph->callees[i][call]];
        if (function->noreturn_call.text && leads_in[graph->callees[i][function->call_count]])
            return FAIL_AT(error, function->noreturn_call.place,
                           "a never-returning call cannot lead to a runtime's frames");
        if (function->managed && function->managed->is_root && is_under[i])
            return FAIL_AT(error, function->name.place,
                           "'%s' is a %s frame, so no frame of its runtime can lead to it",
                           function->name.text, function->managed->name);
    }
    for (size_t i = 0; i < program->handler_count; i++)
        if (leads_in[graph->handlers[i]])
            return FAIL_AT(error, program->handlers[i].place,
                           "a signal handler cannot be, or lead to, a runtime's frame");
    return true;
}

static bool check_module_names(const struct program *program, const struct runtime *runtime,
                               struct error *error)
{
    for (const struct module_description *own = runtime->modules; own->name.text; own++) {
        size_t index = module_index(program, &own->name);
        if (index < program->module_count)
            return FAIL_AT(error, program->modules[index].name.place,
                           "%s has a module '%s' of its own; choose another name", runtime->name,
                           own->name.text);
    }
    return true;
}

bool runtime_check(const struct program *program, const struct call_graph *graph,
                   struct arena *arena, struct error *error)
{
    const struct runtime *runtime = runtime_of_program(program);
    return check_functions(program, error) &&
           (!runtime || (check_entries(program, graph, arena, error) &&
                         check_module_names(program, runtime, error)));
}
