/*
 * Interpreted methods. Each has its own copy of the codelets that it runs, in order, so that an
 * address tells the builder's notes which method and bytecode that is. It tells a walker nothing.
 */
#include "emulated/runtimes/hotspot/emitter.h"

enum {
    NO_BYTECODE = -1,
    BYTECODE_GOTO = 0xa7,
    BYTECODE_RETURN = 0xb1,
    BYTECODE_INVOKESTATIC = 0xb8,
};

/** Pads with traps, after which a disassembler is in step again. */
static uint64_t pad_to_entry(const struct hotspot_emitter *emitter)
{
    while (code_address(emitter->code) % CODE_ALIGNMENT)
        emitter->port->trap(emitter->code);
    return code_address(emitter->code);
}

/** Returns the address of its header. */
static uint64_t begin_codelet(struct hotspot_emitter *emitter, const char *description,
                              int32_t bytecode)
{
    struct code *code = emitter->code;
    uint64_t header = hotspot_reserve(code, CODELET_SIZE);
    hotspot_set(code, header + CODELET_DESCRIPTION, WORD_SIZE,
                hotspot_string(emitter, description));
    hotspot_set(code, header + CODELET_BYTECODE, INT_SIZE, (uint64_t)bytecode);
    pad_to_entry(emitter);
    emitter->state->codelet_count++;
    return header;
}

static void end_codelet(const struct hotspot_emitter *emitter, uint64_t header)
{
    hotspot_set(emitter->code, header + CODELET_LENGTH, INT_SIZE, pad_to_entry(emitter) - header);
}

void hotspot_emit_error_exits(struct hotspot_emitter *emitter)
{
    uint64_t header = begin_codelet(emitter, "error exits", NO_BYTECODE);
    emitter->port->trap(emitter->code);
    end_codelet(emitter, header);
}

static uint64_t begin_bytecode(struct hotspot_emitter *emitter, const char *name, int32_t bytecode,
                               struct label label, int32_t bci)
{
    uint64_t header = begin_codelet(emitter, name, bytecode);
    code_place(emitter->code, label);
    emitter->bci = bci;
    hotspot_mark(emitter);
    return header;
}

/** Unless `is_seen`, the frame is at its old bytecode until the next codelet begins. */
static void dispatch(struct hotspot_emitter *emitter, int32_t bci, struct label next, bool is_seen)
{
    if (bci != emitter->bci)
        emitter->port->interpreter->advance_bcp(emitter->code, (uint32_t)(bci - emitter->bci));
    if (is_seen) {
        emitter->bci = bci;
        hotspot_mark(emitter);
    }
    emitter->port->jump(emitter->code, next);
}

static int64_t offset_of(const struct local *local)
{
    return -(int64_t)(local->slot + local_type_is_wide(local->type)) * WORD_SIZE;
}

static bool is_narrow(const struct local *local)
{
    return local->type == LOCAL_INT || local->type == LOCAL_FLOAT;
}

static void find_homes(struct hotspot_emitter *emitter)
{
    const struct scope *scope = emitter->function->scopes;
    struct value_location *homes =
        arena_allocate(emitter->builder->arena, scope->local_count, sizeof *homes);
    for (size_t i = 0; i < scope->local_count; i++) {
        if (scope->locals[i].is_dead)
            continue;
        homes[i] = emitter->port->interpreter->first_local;
        homes[i].is_first_half = is_narrow(&scope->locals[i]);
        *(homes[i].is_indirect ? &homes[i].then : &homes[i].offset) += offset_of(&scope->locals[i]);
    }
    emitter->homes[0] = homes;
}

void hotspot_store_locals(const struct hotspot_emitter *emitter, uint32_t base, int64_t offset)
{
    const struct hotspot_port *port = emitter->port;
    const struct scope *scope = emitter->function->scopes;
    for (size_t i = 0; i < scope->local_count; i++) {
        const struct local *local = &scope->locals[i];
        if (local->is_dead)
            continue;
        port->set(emitter->code, port->value_register, local->value);
        port->store(emitter->code, is_narrow(local) ? INT_SIZE : WORD_SIZE, base,
                    offset + offset_of(local), port->value_register);
    }
}

/** Begins at `start`, and returns the label of the bytecode after it. `done` is the return's. */
static struct label emit_invoke(struct hotspot_emitter *emitter, size_t call, struct label start,
                                struct label done)
{
    const struct hotspot_port *port = emitter->port;
    const struct function *function = emitter->function;
    struct runtime_builder *builder = emitter->builder;
    size_t callee = hotspot_callee(emitter, call);
    bool recurses = function->recurse && call == 0;
    int32_t bci = scopes_call_bci(function, call);
    struct label innermost = recurses ? code_new_label(emitter->code) : done;
    struct label next =
        call + 1 < hotspot_call_count(function) ? code_new_label(emitter->code) : done;

    uint64_t header = begin_bytecode(emitter, "invokestatic", BYTECODE_INVOKESTATIC, start, bci);
    if (recurses)
        port->count_recursion(emitter->code, function->recurse, innermost);
    port->interpreter->invoke(
        emitter, hotspot_method(builder, callee, 0),
        builder_get(builder, "return entry %zu %zu", emitter->position, call));
    end_codelet(emitter, header);

    header = begin_codelet(emitter, "invoke return entry points", NO_BYTECODE);
    builder_place(builder, "return entry %zu %zu", emitter->position, call);
    hotspot_mark(emitter);
    port->interpreter->return_entry(emitter);
    dispatch(emitter, recurses ? hotspot_return_bci(function, 0) : bci + INVOKE_SIZE,
             recurses ? done : next, !port->interpreter->saves_bcp);
    end_codelet(emitter, header);

    if (recurses) {
        header = begin_bytecode(emitter, "goto", BYTECODE_GOTO, innermost, bci);
        port->end_recursion(emitter->code);
        dispatch(emitter, bci + INVOKE_SIZE, next, true);
        end_codelet(emitter, header);
    }
    return next;
}

void hotspot_emit_interpreted(struct hotspot_emitter *emitter, size_t position)
{
    const struct function *function = builder_function(emitter->builder, position);
    struct label done = code_new_label(emitter->code);
    struct label next = hotspot_call_count(function) ? code_new_label(emitter->code) : done;

    uint64_t header = begin_codelet(emitter, "method entry point (kind = zerolocals)", NO_BYTECODE);
    hotspot_begin_function(emitter, position);
    find_homes(emitter);
    emitter->port->interpreter->method_entry(emitter);
    emitter->port->interpreter->fill_expression_stack(emitter);
    builder_begin_body(emitter->builder);
    dispatch(emitter, scopes_call_bci(function, 0), next, true);
    end_codelet(emitter, header);

    for (size_t call = 0; call < hotspot_call_count(function); call++)
        next = emit_invoke(emitter, call, next, done);

    builder_end_body(emitter->builder);
    header =
        begin_bytecode(emitter, "return", BYTECODE_RETURN, done, hotspot_return_bci(function, 0));
    emitter->port->interpreter->remove_activation(emitter);
    builder_end_routine(emitter->builder);
    end_codelet(emitter, header);
}
