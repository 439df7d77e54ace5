/*
 * Interpreted methods. Each has its own copy of the codelets that it runs, in order, so that an
 * address tells the builder's notes which method and bytecode that is. It tells a walker nothing.
 */
#include "emulated/runtimes/hotspot/emitter.h"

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
    if (hotspot_shape_of(emitter->function) == HOTSPOT_CALL_VM)
        builder_place(emitter->builder, "bytecode %zu %d", emitter->position, bci);
    emitter->bci = bci;
    hotspot_mark(emitter);
    return header;
}

/** The table has only the one entry that is needed, which follows the jump. */
static void dispatch_by_table(struct hotspot_emitter *emitter, int32_t bci)
{
    struct runtime_builder *builder = emitter->builder;
    const struct function *function = emitter->function;
    size_t call = (size_t)(bci - scopes_call_bci(function, 0)) / INVOKE_SIZE;
    enum hotspot_bytecode bytecode =
        call < function->call_count ? hotspot_call_bytecode(function, call) : BYTECODE_RETURN;
    uint64_t entry = builder_get(builder, "dispatch %zu %d", emitter->position, bci);
    emitter->port->interpreter->dispatch_by_table(emitter, entry - (uint64_t)bytecode * WORD_SIZE);
    pad_to_entry(emitter);
    builder_place(builder, "dispatch %zu %d", emitter->position, bci);
    bytes_add_word(&emitter->code->text, WORD_SIZE,
                   builder_get(builder, "bytecode %zu %d", emitter->position, bci));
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
    if (hotspot_shape_of(emitter->function) == HOTSPOT_CALL_VM)
        dispatch_by_table(emitter, bci);
    else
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
    struct value_location *first = &emitter->routine->first_local;
    *first = emitter->port->interpreter->first_local;
    // With no arguments, they lie just above the return address.
    if (hotspot_has_relative_locals(emitter->state->jdk))
        *first = (struct value_location){.base = AT_REGISTER,
                                         .reg = first->reg,
                                         .offset = (int64_t)(1 + scope->slot_count) * WORD_SIZE};
    struct value_location *homes =
        arena_allocate(emitter->builder->arena, scope->local_count, sizeof *homes);
    for (size_t i = 0; i < scope->local_count; i++) {
        if (scope->locals[i].is_dead)
            continue;
        homes[i] = *first;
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

/** Like emit_invoke(), for a bytecode that calls the VM. */
static struct label emit_slow_bytecode(struct hotspot_emitter *emitter, size_t call,
                                       struct label start, struct label done)
{
    const struct function *function = emitter->function;
    enum hotspot_bytecode bytecode = hotspot_call_bytecode(function, call);
    int32_t bci = scopes_call_bci(function, call);
    struct label next = call + 1 < function->call_count ? code_new_label(emitter->code) : done;
    uint64_t header =
        begin_bytecode(emitter, bytecode == BYTECODE_GOTO ? "goto" : "new", bytecode, start, bci);
    emitter->port->interpreter->call_vm(emitter, call);
    dispatch(emitter, bci + INVOKE_SIZE, next, true);
    end_codelet(emitter, header);
    return next;
}

/** Returns the address of its codelet's header. */
static uint64_t emit_last_bytecode(struct hotspot_emitter *emitter, struct label label)
{
    const struct hotspot_interpreter *interpreter = emitter->port->interpreter;
    int32_t bci = hotspot_return_bci(emitter->function, 0);
    uint64_t header;
    if (emitter->function->tail_call.text) {
        size_t callee = builder_callee(emitter->builder, emitter->position, 0);
        header = begin_bytecode(emitter, "goto", BYTECODE_GOTO, label, bci);
        interpreter->migrate(emitter, hotspot_method(emitter->builder, callee, 0));
    } else if (hotspot_slow_option(emitter, HOTSPOT_THROWS)) {
        header = begin_bytecode(emitter, "exception handling", NO_BYTECODE, label, bci);
        interpreter->throw_out(emitter);
    } else {
        header = begin_bytecode(emitter, "return", BYTECODE_RETURN, label, bci);
        interpreter->remove_activation(emitter);
    }
    return header;
}

/** Likewise. */
static uint64_t begin_entry(struct hotspot_emitter *emitter, const char *description,
                            size_t position)
{
    uint64_t header = begin_codelet(emitter, description, NO_BYTECODE);
    hotspot_begin_function(emitter, position);
    find_homes(emitter);
    return header;
}

void hotspot_emit_interpreted(struct hotspot_emitter *emitter, size_t position)
{
    const struct hotspot_interpreter *interpreter = emitter->port->interpreter;
    const struct function *function = builder_function(emitter->builder, position);
    struct label done = code_new_label(emitter->code);
    struct label next = hotspot_call_count(function) ? code_new_label(emitter->code) : done;

    uint64_t header = begin_entry(emitter, "method entry point (kind = zerolocals)", position);
    interpreter->method_entry(emitter);
    interpreter->fill_expression_stack(emitter);
    builder_begin_body(emitter->builder);
    dispatch(emitter, scopes_call_bci(function, 0), next, true);
    end_codelet(emitter, header);

    for (size_t call = 0; call < hotspot_call_count(function); call++)
        next = (function->managed->calls_natively ? emit_slow_bytecode : emit_invoke)(emitter, call,
                                                                                      next, done);

    builder_end_body(emitter->builder);
    header = emit_last_bytecode(emitter, done);
    builder_end_routine(emitter->builder);
    end_codelet(emitter, header);
}

void hotspot_emit_native_entry(struct hotspot_emitter *emitter, size_t position)
{
    const struct hotspot_interpreter *interpreter = emitter->port->interpreter;
    uint64_t header = begin_entry(emitter, "method entry point (kind = native)", position);
    interpreter->method_entry(emitter);
    builder_begin_body(emitter->builder);
    interpreter->prepare_native_call(emitter);
    for (size_t call = 0; call < emitter->function->call_count; call++)
        hotspot_call_c(emitter, call);
    struct label result_handler = code_new_label(emitter->code);
    emitter->port->call(emitter, result_handler, false);
    builder_end_body(emitter->builder);
    interpreter->remove_activation(emitter);
    builder_end_routine(emitter->builder);
    end_codelet(emitter, header);

    header = begin_codelet(emitter, "result handlers for native calls", NO_BYTECODE);
    hotspot_begin_routine(
        emitter, arena_format(emitter->builder->arena, "%s@result", emitter->function->name.text),
        KIND_STUB, ROLE_INTERPRETER);
    code_place(emitter->code, result_handler);
    hotspot_mark_transfer(emitter, NOTED_RETURN);
    emit_bare_return(emitter->code);
    builder_end_routine(emitter->builder);
    end_codelet(emitter, header);
}

void hotspot_emit_math(struct hotspot_emitter *emitter, size_t position)
{
    uint64_t header =
        begin_entry(emitter, "method entry point (kind = java_lang_math_sin)", position);
    // No frame says which method it is.
    emitter->depth = 0;
    hotspot_mark(emitter);
    emitter->port->interpreter->math_entry(emitter);
    builder_end_routine(emitter->builder);
    end_codelet(emitter, header);
}
