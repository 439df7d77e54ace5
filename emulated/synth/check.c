#include "emulated/synth/call_graph.h"
#include "emulated/synth/saves.h"
#include "emulated/synth/synthesise.h"

#include <string.h>

static bool check_leaf(const struct function *function, struct error *error)
{
    const struct name *call = function->call_count ? function->calls : &function->noreturn_call;
    if (call->text)
        return FAIL_AT(error, call->place,
                       "'%s' is a leaf, so it cannot call '%s'; use another frame, or 'tail_call'",
                       function->name.text, call->text);
    if (function->recurse)
        return FAIL_AT(error, function->name.place,
                       "'%s' is a leaf, so it cannot recurse; use another frame",
                       function->name.text);
    return true;
}

static bool check_function(const struct function *function, struct error *error)
{
    const char *name = function->name.text;
    struct place place = function->name.place;
    if (!name || !*name)
        return FAIL_AT(error, place, "a function needs a name");
    if (strcmp(name, START_NAME) == 0)
        return FAIL_AT(error, place,
                       "'%s' is built for you, and calls the first function; choose another name",
                       name);
    if (strcmp(name, TRAMPOLINE_NAME) == 0)
        return FAIL_AT(error, place,
                       "'%s' is the code that signal handlers return to; choose another name",
                       name);
    if (function->size > FRAME_SIZE_LIMIT)
        return FAIL_AT(error, place, "'%s' has %u bytes of locals; the limit is %d", name,
                       function->size, FRAME_SIZE_LIMIT);
    if (function->recurse > RECURSE_LIMIT)
        return FAIL_AT(error, place, "'%s' recurses %u times; the limit is %d", name,
                       function->recurse, RECURSE_LIMIT);
    if (function->tail_call.text && function->noreturn_call.text)
        return FAIL_AT(error, function->noreturn_call.place,
                       "'%s' cannot end with both 'tail_call' and 'noreturn_call'", name);
    if (function->shape == SHAPE_LEAF && !check_leaf(function, error))
        return false;
    return saves_check(function, error);
}

bool program_check(const struct program *program, struct error *error)
{
    if (program->function_count == 0)
        return FAIL(error, "a program needs at least one function");
    if (program->function_count > FUNCTION_LIMIT)
        return FAIL_AT(error, program->functions[FUNCTION_LIMIT].name.place,
                       "the program has %zu functions; the limit is %d", program->function_count,
                       FUNCTION_LIMIT);
    for (size_t i = 0; i < program->function_count; i++)
        if (!check_function(&program->functions[i], error))
            return false;

    struct arena arena = {0};
    struct call_graph graph;
    bool ok = call_graph_build(&graph, program, &arena, error);
    arena_deinit(&arena);
    return ok;
}
