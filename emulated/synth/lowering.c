#include "emulated/synth/lowering.h"

#include "emulated/synth/placement.h"

#include <string.h>

struct lowering {
    const struct program *original;
    const struct runtime *runtime;
    struct call_graph graph;
    struct arena *arena;
    /** The original functions, and for each the one that crosses over to it, if that has a name. */
    struct function *functions;
    struct function *crossings;
    const bool *is_under_runtime;
};

/** A name that is longer by a prefix than another that is free stays apart from it. */
static const char *crossing_prefix(const struct lowering *lowering)
{
    const char *prefix = "to_";
    for (size_t i = 0; i < lowering->original->function_count; i++) {
        size_t other = 0;
        const char *name =
            arena_format(lowering->arena, "%s%s", prefix, lowering->functions[i].name.text);
        if (call_graph_find(&lowering->graph, name, &other)) {
            prefix = arena_format(lowering->arena, "%s_", prefix);
            i = SIZE_MAX;
        }
    }
    return prefix;
}

/** The name by which code of the one convention or the other reaches function `callee`. */
static struct name way_to(const struct lowering *lowering, const char *prefix, size_t callee,
                          bool natively)
{
    const struct runtime *runtime = lowering->runtime;
    const struct function *target = &lowering->functions[callee];
    struct function *crossing = &lowering->crossings[callee];
    if (natively == is_called_natively(target))
        return target->name;
    if (!crossing->name.text) {
        bool is_first = runtime->first_way_in && !lowering->is_under_runtime[callee];
        *crossing = (struct function){
            .name = {arena_format(lowering->arena, "%s%s", prefix, target->name.text),
                     target->name.place},
            .managed = !natively  ? runtime->way_out
                       : is_first ? runtime->first_way_in
                                  : runtime->way_in,
            .calls = &target->name,
            .call_count = 1,
        };
    }
    return crossing->name;
}

static void add_crossings(const struct lowering *lowering)
{
    const char *prefix = crossing_prefix(lowering);
    way_to(lowering, prefix, 0, true);
    for (size_t i = 0; i < lowering->original->function_count; i++) {
        struct function *function = &lowering->functions[i];
        const size_t *callees = lowering->graph.callees[i];
        bool natively = !function->managed || function->managed->calls_natively;
        struct name *calls = arena_allocate(lowering->arena, function->call_count, sizeof *calls);
        for (size_t call = 0; call < function->call_count; call++)
            calls[call] = way_to(lowering, prefix, callees[call], natively);
        function->calls = calls;
        if (function->tail_call.text)
            function->tail_call = way_to(lowering, prefix, callees[function->call_count], natively);
    }
}

/** Each crossing goes just before its callee, so that `_start` calls the first function's. */
static void merge_crossings(struct program *program, const struct lowering *lowering)
{
    size_t count = program->function_count;
    struct function *all = arena_allocate(lowering->arena, 2 * count, sizeof *all);
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        bool comes_first = i > 0 || !is_called_natively(&lowering->functions[0]);
        if (lowering->crossings[i].name.text && comes_first)
            all[total++] = lowering->crossings[i];
        all[total++] = lowering->functions[i];
        if (lowering->crossings[i].name.text && !comes_first)
            all[total++] = lowering->crossings[i];
    }
    for (size_t i = 0; i < total; i++)
        if (all[i].managed)
            all[i].module = lowering->runtime->modules[all[i].managed->module].name;
    program->functions = all;
    program->function_count = total;
}

static void complete_scopes(struct program *program, struct arena *arena)
{
    struct function *copies = NULL;
    for (size_t i = 0; i < program->function_count; i++) {
        if (!program->functions[i].managed && program->functions[i].scope_count == 0)
            continue;
        if (!copies)
            program->functions = copies =
                arena_copy(arena, program->functions, program->function_count * sizeof *copies);
        scopes_complete(&copies[i], i, arena);
    }
}

static void add_modules(struct program *program, const struct runtime *runtime, struct arena *arena)
{
    size_t own = module_count(program);
    size_t added = 0;
    while (runtime->modules[added].name.text)
        added++;
    struct module_description *modules = arena_allocate(arena, own + added, sizeof *modules);
    for (size_t i = 0; i < own; i++)
        modules[i] = *module_description(program, i);
    memcpy(modules + own, runtime->modules, added * sizeof *modules);
    program->modules = modules;
    program->module_count = own + added;
}

static bool check_port(const struct program *program, const struct arch *arch, struct error *error)
{
    for (size_t i = 0; i < program->function_count; i++) {
        const struct function *function = &program->functions[i];
        const struct runtime_shape *shape = function->managed;
        const struct runtime_port *port = shape ? runtime_port_for(shape->runtime, arch) : NULL;
        if (shape && (!port || (port->absent_shapes & runtime_shape_bit(shape))))
            return FAIL_UNSUPPORTED(error, function->name.place, "%s has no %s frames", arch->name,
                                    shape->name);
    }
    return true;
}

bool runtime_lower(struct program *program, const struct arch *arch, struct arena *arena,
                   struct error *error)
{
    size_t count = program->function_count;
    struct lowering lowering = {
        .original = program, .runtime = runtime_of_program(program), .arena = arena};
    if (!lowering.runtime) {
        complete_scopes(program, arena);
        return true;
    }
    if (!check_port(program, arch, error) ||
        !call_graph_build(&lowering.graph, program, arena, error))
        return false;
    lowering.functions = arena_copy(arena, program->functions, count * sizeof *lowering.functions);
    lowering.crossings = arena_allocate(arena, count, sizeof *lowering.crossings);
    lowering.is_under_runtime = find_those_under_runtime(program, &lowering.graph, arena);
    add_crossings(&lowering);
    merge_crossings(program, &lowering);
    complete_scopes(program, arena);
    add_modules(program, lowering.runtime, arena);
    return true;
}
