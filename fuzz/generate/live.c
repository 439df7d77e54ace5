/* Which functions are on the stack at a generated scenario's stops. */
#include "fuzz/generate/draft.h"

#include <string.h>

/** `name` may go on with ".body". */
static const struct function *function_named(const struct program *program, const char *name)
{
    size_t length = strcspn(name, ".");
    const struct function *function = program->functions;
    while (strncmp(function->name.text, name, length) != 0 || function->name.text[length])
        function++;
    return function;
}

/** Searches in the order in which calls are made, so the chain that it finds is one that runs. */
// NOLINTNEXTLINE(misc-no-recursion): at most MEMBER_LIMIT deep.
static bool add_chain(struct live_functions *live, const struct program *program,
                      const struct function *function, const struct function *goal)
{
    bool is_live = function == goal;
    for (size_t i = 0; !is_live && i < function->call_count; i++)
        is_live = add_chain(live, program, function_named(program, function->calls[i].text), goal);
    if (!is_live && function->noreturn_call.text)
        is_live =
            add_chain(live, program, function_named(program, function->noreturn_call.text), goal);
    if (is_live)
        live->items[live->count++] = function;
    return is_live ||
           (function->tail_call.text &&
            add_chain(live, program, function_named(program, function->tail_call.text), goal));
}

struct live_functions live_functions_of(const struct scenario *scenario)
{
    const struct program *program = &scenario->program;
    const struct signal_specs *signals = &scenario->signals;
    struct live_functions live = {0};
    for (size_t tree = signals->count + !signals->walks_from_context; tree-- > 0;) {
        const struct stop_spec *stop =
            tree == signals->count ? scenario->stops : signals->items[tree].at;
        const struct function *root =
            tree ? function_named(program, signals->items[tree - 1].handler.text)
                 : program->functions;
        if (stop && stop->first.name)
            add_chain(&live, program, root, function_named(program, stop->first.name));
    }
    return live;
}
