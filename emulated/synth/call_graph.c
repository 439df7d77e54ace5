#include "emulated/synth/call_graph.h"

#include "support/suggest.h"

#include <stdlib.h>
#include <string.h>

struct definition {
    const char *name;
    size_t function;
};

static int compare_names(const void *left, const void *right)
{
    const struct definition *a = left;
    const struct definition *b = right;
    return strcmp(a->name, b->name);
}

static int compare_definitions(const void *left, const void *right)
{
    const struct definition *a = left;
    const struct definition *b = right;
    int order = compare_names(a, b);
    return order ? order : (a->function > b->function) - (a->function < b->function);
}

static bool sort_definitions(struct definition *definitions, const struct program *program,
                             struct error *error)
{
    for (size_t i = 0; i < program->function_count; i++)
        definitions[i] = (struct definition){program->functions[i].name.text, i};
    qsort(definitions, program->function_count, sizeof *definitions, compare_definitions);
    for (size_t i = 1; i < program->function_count; i++)
        if (compare_names(&definitions[i - 1], &definitions[i]) == 0)
            return FAIL_AT(error, program->functions[definitions[i].function].name.place,
                           "function '%s' is defined twice", definitions[i].name);
    return true;
}

static const struct name *callee_name(const struct function *function, size_t position)
{
    if (position < function->call_count)
        return &function->calls[position];
    return function->tail_call.text ? &function->tail_call : &function->noreturn_call;
}

static bool fail_missing(const struct program *program, const struct name *name,
                         struct error *error)
{
    if (strcmp(name->text, START_NAME) == 0)
        return FAIL_AT(error, name->place, "'%s' is the entry point and cannot be called",
                       START_NAME);
    struct suggestion suggestion = {.typed = name->text};
    for (size_t i = 0; i < program->function_count; i++)
        suggestion_offer(&suggestion, program->functions[i].name.text);
    return FAIL_AT(error, name->place, "there is no function '%s'%s", name->text,
                   suggestion_text(&suggestion));
}

bool call_graph_find(const struct call_graph *graph, const char *name, size_t *function)
{
    const struct definition *found = bsearch(&(struct definition){.name = name}, graph->definitions,
                                             graph->definition_count, sizeof *found, compare_names);
    if (found)
        *function = found->function;
    return found != NULL;
}

static bool resolve(const struct program *program, const struct call_graph *graph,
                    const struct name *name, size_t *function, struct error *error)
{
    return call_graph_find(graph, name->text, function) || fail_missing(program, name, error);
}

static bool resolve_names(struct call_graph *graph, const struct program *program,
                          struct arena *arena, struct error *error)
{
    size_t count = program->function_count;
    struct definition *definitions = arena_allocate(arena, count, sizeof *definitions);
    if (!sort_definitions(definitions, program, error))
        return false;
    graph->definitions = definitions;
    graph->definition_count = count;
    for (size_t i = 0; i < count; i++) {
        const struct function *function = &program->functions[i];
        graph->callees[i] = arena_allocate(arena, callee_count(function), sizeof(size_t));
        for (size_t position = 0; position < callee_count(function); position++)
            if (!resolve(program, graph, callee_name(function, position),
                         &graph->callees[i][position], error))
                return false;
    }
    graph->handlers = arena_allocate(arena, program->handler_count, sizeof(size_t));
    for (size_t i = 0; i < program->handler_count; i++)
        if (!resolve(program, graph, &program->handlers[i], &graph->handlers[i], error))
            return false;
    return true;
}

static bool fail_cycle(const struct function *caller, size_t position, struct error *error)
{
    const struct name *callee = callee_name(caller, position);
    if (strcmp(callee->text, caller->name.text) == 0)
        return FAIL_AT(error, callee->place,
                       "'%s' calls itself without end; use 'recurse' to say how many times",
                       callee->text);
    return FAIL_AT(error, callee->place,
                   "'%s' calls '%s', which leads back to it without end; for recursion, use "
                   "'recurse'",
                   caller->name.text, callee->text);
}

struct visit {
    enum {
        UNSEEN,
        ON_PATH,
        FINISHED
    } state;
    size_t next_callee;
};

/** A depth-first search that keeps its own path, because a chain of calls may be very long. */
static bool order_functions(struct call_graph *graph, const struct program *program,
                            struct arena *arena, struct error *error)
{
    struct visit *visits = arena_allocate(arena, program->function_count, sizeof *visits);
    size_t *path = arena_allocate(arena, program->function_count, sizeof *path);
    size_t finished = 0;
    for (size_t root = 0; root < program->function_count; root++) {
        size_t length = 0;
        if (visits[root].state == UNSEEN)
            path[length++] = root;
        while (length) {
            size_t caller = path[length - 1];
            visits[caller].state = ON_PATH;
            size_t position = visits[caller].next_callee++;
            if (position == callee_count(&program->functions[caller])) {
                visits[caller].state = FINISHED;
                graph->callees_first[finished++] = caller;
                length--;
                continue;
            }
            size_t callee = graph->callees[caller][position];
            if (visits[callee].state == ON_PATH)
                return fail_cycle(&program->functions[caller], position, error);
            if (visits[callee].state == UNSEEN)
                path[length++] = callee;
        }
    }
    return true;
}

bool call_graph_build(struct call_graph *graph, const struct program *program, struct arena *arena,
                      struct error *error)
{
    graph->callees = arena_allocate(arena, program->function_count, sizeof *graph->callees);
    graph->callees_first = arena_allocate(arena, program->function_count, sizeof(size_t));
    return resolve_names(graph, program, arena, error) &&
           order_functions(graph, program, arena, error);
}
