#include "emulated/synth/call_graph.h"
#include "emulated/synth/dialect.h"
#include "emulated/synth/hand_written.h"
#include "emulated/synth/key.h"
#include "emulated/synth/lowering.h"
#include "emulated/synth/placement.h"
#include "emulated/synth/synthesise.h"
#include "emulated/synth/win64.h"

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
    if (function->code_shape.neighbours)
        return FAIL_AT(error, function->name.place,
                       "'%s' is a leaf, so it cannot call 'neighbours'; use another frame",
                       function->name.text);
    return true;
}

static bool check_code_shape(const struct function *function, bool is_in_pe_module,
                             struct error *error)
{
    const struct code_shape *shape = &function->code_shape;
    struct name name = function->name;
    for (const struct key *key = function_keys; is_in_pe_module && key->name; key++)
        if (key->is_elf_only && key_is_given(key, function))
            return FAIL_AT(error, name.place, "'%s' is in a PE module, so it takes no '%s'",
                           name.text, key->name);
    if (function->stack.text && (shape->arguments || shape->sp_rule))
        return FAIL_AT(error, name.place, "'%s' cannot have both 'stack' and '%s'", name.text,
                       shape->arguments ? "arguments" : "sp_rule");
    // AADWARF64 has an unwinder authenticate with the CFA, which must be the sp that signed.
    if (shape->sp_rule && function->sign)
        return FAIL_AT(error, name.place, "'%s' cannot have both 'sign' and 'sp_rule'", name.text);
    if (shape->sp_rule && function->shape > SHAPE_LEAF)
        return FAIL_AT(error, name.place, "'%s' has an 'sp_rule', so its frame must be %s",
                       name.text, "'fp', 'sp' or 'leaf'");
    return true;
}

static bool check_dialect(uint64_t dialect, const struct name *owner, struct error *error)
{
    for (enum dialect_word word = 0; dialect && word < DIALECT_WORD_COUNT; word++) {
        uint64_t rivals = dialect >> word & 1 ? dialect & dialect_rivals(word) : 0;
        if (rivals)
            return FAIL_AT(error, owner->place,
                           "the dialect of '%s' cannot have both '%s' and '%s'", owner->text,
                           dialect_word(word), dialect_word((size_t)__builtin_ctzll(rivals)));
    }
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
    if (function->segment >= CODE_SEGMENT_LIMIT)
        return FAIL_AT(error, place, "a module has at most %d executable segments",
                       CODE_SEGMENT_LIMIT);
    if (!hand_written_check(function, error) ||
        !check_dialect(function->dialect, &function->name, error))
        return false;
    if (function->stack.text && !function->call_count && !function->noreturn_call.text)
        return FAIL_AT(
            error, function->stack.place,
            "'stack' is where a function makes its calls, but '%s' has none; give it to the caller",
            name);
    return true;
}

static bool check_functions(const struct program *program, struct error *error)
{
    size_t asm_count = 0;
    size_t count = program->function_count;
    uint64_t pe_modules = win64_modules(program);
    for (size_t i = 0; i < program->function_count; i++) {
        const struct function *function = &program->functions[i];
        asm_count += function->assembly.count > 0;
        if (asm_count > ASM_FUNCTION_LIMIT)
            return FAIL_AT(error, function->name.place, "more than %d functions have 'asm'",
                           ASM_FUNCTION_LIMIT);
        count += function->code_shape.neighbours;
        if (count > FUNCTION_LIMIT)
            return FAIL_AT(error, function->name.place,
                           "with these 'neighbours', the program passes the limit of %d functions",
                           FUNCTION_LIMIT);
        if (!check_function(function, error) ||
            !check_code_shape(function, pe_modules >> module_index(program, &function->module) & 1,
                              error))
            return false;
    }
    return true;
}

/** A switch goes to the top of a stack, so a second one would overwrite the frames of the first. */
static bool check_stack_switches(const struct program *program, const struct call_graph *graph,
                                 struct arena *arena, struct error *error)
{
    // For each function, the set of stacks that a call to it enters.
    uint32_t *entered = arena_allocate(arena, program->function_count, sizeof *entered);
    for (size_t rank = 0; rank < program->function_count; rank++) {
        size_t i = graph->callees_first[rank];
        const struct function *function = &program->functions[i];
        uint32_t own = function->stack.text ? 1U << stack_index(program, &function->stack) : 0;
        entered[i] = own;
        for (size_t call = 0; call < callee_count(function); call++) {
            size_t callee = graph->callees[i][call];
            bool is_tail_call = call == function->call_count && function->tail_call.text;
            if (entered[callee] & own && !is_tail_call)
                return FAIL_AT(
                    error, function->stack.place,
                    "'%s' calls '%s' on stack '%s', and that leads to another switch to it",
                    function->name.text, program->functions[callee].name.text,
                    function->stack.text);
            entered[i] |= entered[callee];
        }
    }
    for (size_t i = 0; i < program->handler_count; i++) {
        uint32_t shared = entered[graph->handlers[i]] & entered[0];
        if (shared)
            return FAIL_AT(
                error, program->handlers[i].place,
                "the handler switches to stack '%s', which the interrupted code may be on",
                program->stacks[__builtin_ctz(shared)].name.text);
    }
    return true;
}

bool program_check(const struct program *program, struct error *error)
{
    if (program->function_count == 0)
        return FAIL(error, "a program needs at least one function");
    if (program->function_count > FUNCTION_LIMIT)
        return FAIL_AT(error, program->functions[FUNCTION_LIMIT].name.place,
                       "the program has %zu functions; the limit is %d", program->function_count,
                       FUNCTION_LIMIT);
    for (size_t i = 0; i < program->module_count; i++)
        if (!check_dialect(program->modules[i].dialect, &program->modules[i].name, error))
            return false;
    if (!check_functions(program, error) || !placement_check(program, error) ||
        !win64_check(program, error))
        return false;

    struct arena arena = {0};
    struct call_graph graph;
    bool ok = call_graph_build(&graph, program, &arena, error) &&
              runtime_check(program, &graph, &arena, error) &&
              check_stack_switches(program, &graph, &arena, error);
    arena_deinit(&arena);
    return ok;
}
