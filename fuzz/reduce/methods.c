/* Moves that make a function's methods, locals and runtime keys plainer. */
#include "fuzz/reduce/candidate.h"

#include <string.h>

void drop_runtime(struct function *function)
{
    if (function->managed)
        function->assembly.count = function->machine_code.count = 0;
    function->managed = NULL;
    function->blob = NULL;
    function->scope_count = 0;
    memset(function->options, 0, sizeof function->options);
}

/** True if this is the `*n`th move; else counts it. */
static bool is_turn(size_t *n)
{
    return (*n)-- == 0;
}

static void remove_item(void *items, size_t *count, size_t index, size_t size)
{
    char *item = (char *)items + index * size;
    memmove(item, item + size, (--*count - index) * size);
}

static bool simplify_local(struct local *local, size_t *n)
{
    if (is_turn(n))
        *local = (struct local){.name = local->name};
    else if (is_turn(n))
        local->has_value = false;
    else if (is_turn(n))
        local->is_dead = local->is_out_of_scope = false;
    else if (is_turn(n))
        local->is_in_register = false;
    else
        return false;
    return true;
}

static bool simplify_scope(struct candidate *candidate, struct scope *scope, size_t *n)
{
    if (is_turn(n)) {
        scope->local_count = 0;
        return true;
    }
    if (is_turn(n)) {
        scope->has_bci = false;
        return true;
    }
    if (scope->local_count == 0)
        return false;
    struct local *locals =
        arena_copy(candidate->arena, scope->locals, scope->local_count * sizeof *locals);
    scope->locals = locals;
    for (size_t i = 0; i < scope->local_count; i++) {
        if (is_turn(n)) {
            remove_item(locals, &scope->local_count, i, sizeof *locals);
            return true;
        }
        if (simplify_local(&locals[i], n))
            return true;
    }
    return false;
}

static bool simplify_function(struct candidate *candidate, struct function *function, size_t *n)
{
    for (size_t i = 0; i < RUNTIME_KEY_LIMIT; i++) {
        for (uint32_t to = 0; to < function->options[i] && to <= 1; to++) {
            if (is_turn(n)) {
                function->options[i] = to;
                return true;
            }
        }
    }
    if (function->scope_count == 0)
        return false;
    struct scope *scopes =
        arena_copy(candidate->arena, function->scopes, function->scope_count * sizeof *scopes);
    function->scopes = scopes;
    for (size_t i = function->scope_count; i-- > 0;) {
        if (is_turn(n)) {
            remove_item(scopes, &function->scope_count, i, sizeof *scopes);
            return true;
        }
        if (simplify_scope(candidate, &scopes[i], n))
            return true;
    }
    return false;
}

bool simplify_methods(struct candidate *candidate, size_t n)
{
    for (size_t i = 0; i < candidate->scenario.program.function_count; i++)
        if (simplify_function(candidate, &candidate->functions[i], &n))
            return true;
    return false;
}
