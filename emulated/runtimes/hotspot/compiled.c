/* Compiled methods: their frames, their calls and polls, and their stubs and handlers. */
#include "emulated/runtimes/hotspot/nmethod.h"

#include <stdlib.h>

enum {
    /** C2 bangs the stack if a method makes calls, or has a larger frame than this. */
    UNBANGED_LIMIT = 512,
};

struct compiler {
    struct hotspot_emitter *emitter;
    struct hotspot_nmethod nmethod;
    /** For each call: its target, which may be a stub of the nmethod's own. */
    struct label *targets;
    /** No local is in the frame pointer's register, and it is no frame pointer either. */
    bool has_spare_fp;
    bool has_polled;
};

static const struct function *callee_of(const struct hotspot_emitter *emitter, size_t call)
{
    return builder_function(emitter->builder, hotspot_callee(emitter, call));
}

static bool is_diverted(const struct function *function, size_t call)
{
    return hotspot_shape_of(function) == HOTSPOT_DEOPTIMISED &&
           call + 1 == hotspot_call_count(function);
}

/** Gives each live local a register or a word, and returns the frame's size. */
static uint32_t lay_out(struct compiler *compiler, const struct function *function)
{
    struct hotspot_emitter *emitter = compiler->emitter;
    const struct hotspot_port *port = emitter->port;
    bool has_fp_only = port->local_registers[0] == port->arch->fp_register;
    size_t next_register = has_fp_only && function->options[HOTSPOT_KEEPS_FP];
    uint32_t offset = port->reserved_below;
    for (size_t index = 0; index < function->scope_count; index++) {
        const struct scope *scope = &function->scopes[index];
        struct value_location *homes =
            arena_allocate(emitter->builder->arena, scope->local_count, sizeof *homes);
        for (size_t i = 0; i < scope->local_count; i++) {
            if (scope->locals[i].is_dead)
                continue;
            if (scope->locals[i].is_in_register && next_register < port->local_register_count) {
                homes[i] = (struct value_location){.base = IN_REGISTER,
                                                   .reg = port->local_registers[next_register++]};
            } else if (function->options[HOTSPOT_VALUES] != VALUES_CONSTANT) {
                homes[i] = (struct value_location){.base = AT_SP, .offset = offset};
                offset += WORD_SIZE;
            }
        }
        emitter->homes[index] = homes;
    }
    compiler->has_spare_fp = has_fp_only && next_register == 0;
    compiler->nmethod.original_pc_offset = offset;
    return (uint32_t)round_up(offset + WORD_SIZE + function->size + port->reserved_above,
                              STACK_ALIGNMENT);
}

static void add_point(struct compiler *compiler, uint64_t pc, bool is_safepoint, uint32_t flags)
{
    const struct hotspot_emitter *emitter = compiler->emitter;
    size_t count = compiler->nmethod.points.count;
    if (!is_safepoint && emitter->state->options[HOTSPOT_DESCRIBES_ONLY_SAFEPOINTS])
        return;
    if (!count || compiler->nmethod.points.items[count - 1].pc < pc)
        *VECTOR_ADD(&compiler->nmethod.points) =
            (struct hotspot_point){pc, emitter->depth, emitter->bci, is_safepoint, flags};
}

/** The code that follows belongs to the first `depth` scopes, with the innermost at `bci`. */
static void move_to(struct compiler *compiler, size_t depth, int32_t bci)
{
    struct hotspot_emitter *emitter = compiler->emitter;
    if (depth != emitter->depth || bci != emitter->bci)
        add_point(compiler, code_address(emitter->code), false, 0);
    emitter->depth = depth;
    emitter->bci = bci;
    hotspot_mark(emitter);
}

static void store_locals(struct hotspot_emitter *emitter, size_t index)
{
    const struct hotspot_port *port = emitter->port;
    const struct scope *scope = &emitter->function->scopes[index];
    for (size_t i = 0; i < scope->local_count; i++) {
        const struct value_location *home = &emitter->homes[index][i];
        uint64_t value = hotspot_stored_value(emitter->function, &scope->locals[i]);
        if (home->base == IN_REGISTER) {
            port->set(emitter->code, home->reg, value);
        } else if (home->base == AT_SP) {
            port->set(emitter->code, port->value_register, value);
            port->store(emitter->code, WORD_SIZE, port->arch->sp_register,
                        (int64_t)port->arch->stack_bias + home->offset, port->value_register);
        }
    }
    emitter->stored_depth = index + 1;
}

/** Each scope has an instruction of its own before the next one begins. */
static void enter_scopes(struct compiler *compiler)
{
    struct hotspot_emitter *emitter = compiler->emitter;
    const struct hotspot_port *port = emitter->port;
    uint64_t value = emitter->builder->plan->frames[emitter->position].value;
    for (size_t i = 0; i < emitter->function->scope_count; i++) {
        move_to(compiler, i + 1, (int32_t)emitter->function->scopes[i].bci);
        port->set(emitter->code,
                  compiler->has_spare_fp ? port->arch->fp_register : port->value_register,
                  value + i);
        store_locals(emitter, i);
    }
    hotspot_mark(emitter);
}

static void poll(struct compiler *compiler)
{
    struct hotspot_emitter *emitter = compiler->emitter;
    const struct hotspot_port *port = emitter->port;
    bool stops = !compiler->has_polled && hotspot_slow_option(emitter, HOTSPOT_STOPS_IN_LOOP);
    compiler->has_polled = true;
    add_point(compiler, (stops ? port->slow_paths->stop_at_poll : port->poll)(emitter), true, 0);
}

static bool calls_handle(const struct hotspot_emitter *emitter, size_t call)
{
    enum hotspot_shape shape = hotspot_shape_of(callee_of(emitter, call));
    return shape == HOTSPOT_RICOCHET || shape == HOTSPOT_LINKER;
}

static bool is_leaf_call(const struct hotspot_emitter *emitter, size_t call)
{
    const struct function *callee = callee_of(emitter, call);
    return hotspot_slow_option(emitter, HOTSPOT_MAKES_LEAF_CALLS) &&
           hotspot_shape_of(callee) == HOTSPOT_BLOB && !callee->tail_call.text &&
           !is_diverted(emitter->function, call);
}

/** No table has its locals there. */
static void emit_leaf_call(const struct hotspot_emitter *emitter, struct label target)
{
    struct hotspot_emitter within = *emitter;
    within.stored_depth = 0;
    hotspot_mark(&within);
    emitter->port->slow_paths->call_blob(&within, target);
    hotspot_mark(emitter);
}

static void emit_safepoint_call(struct compiler *compiler, size_t call)
{
    struct hotspot_emitter *emitter = compiler->emitter;
    struct hotspot_emitter within = *emitter;
    bool is_to_handle = calls_handle(emitter, call);
    within.lacks_scopes = false;
    hotspot_mark(&within);
    uint64_t resume = emitter->port->call(emitter, compiler->targets[call], is_to_handle);
    hotspot_mark(emitter);
    add_point(compiler, resume, true, is_to_handle ? PC_DESC_CALLS_METHOD_HANDLE : 0);
    builder_set(emitter->builder, resume, "resume %zu %zu", emitter->position, call);
    if (is_diverted(emitter->function, call))
        emitter->routine->deoptimised_at = resume;
}

static void emit_call(struct compiler *compiler, size_t call)
{
    struct hotspot_emitter *emitter = compiler->emitter;
    bool has_stub =
        hotspot_takes_adapter(callee_of(emitter, call)) || is_diverted(emitter->function, call);
    compiler->targets[call] =
        has_stub ? code_new_label(emitter->code) : (struct label){hotspot_callee(emitter, call)};
    if (is_leaf_call(emitter, call))
        emit_leaf_call(emitter, compiler->targets[call]);
    else
        emit_safepoint_call(compiler, call);
    poll(compiler);
}

static void emit_calls(struct compiler *compiler)
{
    struct hotspot_emitter *emitter = compiler->emitter;
    const struct function *function = emitter->function;
    struct label done = code_new_label(emitter->code);
    if (!hotspot_call_count(function))
        poll(compiler);
    for (size_t call = 0; call < hotspot_call_count(function); call++) {
        move_to(compiler, function->scope_count, scopes_call_bci(function, call));
        if (call > 0 || !function->recurse) {
            emit_call(compiler, call);
            continue;
        }
        struct label innermost = code_new_label(emitter->code);
        emitter->port->count_recursion(emitter->code, function->recurse, innermost);
        emit_call(compiler, call);
        emitter->port->jump(emitter->code, done);
        code_place(emitter->code, innermost);
        emitter->port->end_recursion(emitter->code);
    }
    code_place(emitter->code, done);
}

static const struct noted_slot *note_original_pc(const struct compiler *compiler)
{
    struct noted_slot *slots = arena_allocate(compiler->emitter->builder->arena, 2, sizeof *slots);
    slots->name = "original_pc";
    slots->where =
        (struct value_location){.base = AT_SP, .offset = compiler->nmethod.original_pc_offset};
    return slots;
}

static void emit_body(struct compiler *compiler)
{
    struct hotspot_emitter *emitter = compiler->emitter;
    const struct function *function = emitter->function;
    bool bangs = function->options[HOTSPOT_IS_C1] || hotspot_call_count(function) ||
                 emitter->routine->frame_size > UNBANGED_LIMIT;
    emitter->port->prologue(emitter, bangs, function->options[HOTSPOT_KEEPS_FP]);
    compiler->nmethod.frame_complete = code_address(emitter->code);
    if (hotspot_shape_of(function) == HOTSPOT_DEOPTIMISED)
        emitter->slots = note_original_pc(compiler);
    hotspot_frame_is_whole(emitter);

    builder_begin_body(emitter->builder);
    enter_scopes(compiler);
    hotspot_emit_given_code(emitter);
    emit_calls(compiler);
    builder_end_body(emitter->builder);
}

static void emit_return(struct compiler *compiler)
{
    struct hotspot_emitter *emitter = compiler->emitter;
    emitter->stored_depth = 0;
    move_to(compiler, 1, NO_BCI);
    if (hotspot_slow_option(emitter, HOTSPOT_THROWS)) {
        bool is_c1 = emitter->function->options[HOTSPOT_IS_C1];
        emitter->port->slow_paths->pop_frame(emitter);
        hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
        emitter->port->jump(emitter->code,
                            is_c1 ? emitter->labels.unwind : emitter->labels.rethrow);
    } else {
        if (emitter->function->options[HOTSPOT_POLL_IS_ARMED])
            hotspot_set_in_thread(emitter, WORD_SIZE, THREAD_POLLING_WORD, 0);
        emitter->port->epilogue(emitter);
    }
    add_point(compiler, code_address(emitter->code), false, 0);
}

/** The stub stands for the VM, which would replace the return address at a later safepoint. */
static void emit_call_site_stub(struct compiler *compiler, size_t call)
{
    struct hotspot_emitter *emitter = compiler->emitter;
    const struct hotspot_port *port = emitter->port;
    struct runtime_builder *builder = emitter->builder;
    struct label target = {hotspot_callee(emitter, call)};
    if (compiler->targets[call].id == target.id)
        return;
    hotspot_begin_routine(
        emitter, arena_format(builder->arena, "%s@stub%zu", emitter->function->name.text, call),
        KIND_STUB, ROLE_CALL_SITE_STUB);
    code_place(emitter->code, compiler->targets[call]);
    if (is_diverted(emitter->function, call))
        port->divert_return(emitter, compiler->nmethod.original_pc_offset,
                            builder_get(builder, "deopt handler %zu", emitter->position));
    hotspot_jump_to_method(emitter, target.id);
    builder_end_routine(builder);
}

/** It is still the method's frame. `waiting` is the emitter as it was at the method's last call. */
static void begin_handler(struct hotspot_emitter *emitter, const char *suffix,
                          const struct hotspot_emitter *waiting, const struct source_note *note)
{
    struct runtime_builder *builder = emitter->builder;
    hotspot_begin_routine(
        emitter, arena_format(builder->arena, "%s@%s", emitter->function->name.text, suffix),
        KIND_COMPILED, ROLE_NMETHOD);
    builder->note->compiler = note->compiler;
    builder->note->may_be_wrecked = note->may_be_wrecked;
    builder_place(builder, "%s handler %zu", suffix, emitter->position);
    struct hotspot_routine *routine = emitter->routine;
    *emitter = *waiting;
    emitter->routine = routine;
    hotspot_frame_is_whole(emitter);
}

static void end_handler(struct hotspot_emitter *emitter)
{
    hotspot_frame_is_unmade(emitter);
    builder_end_routine(emitter->builder);
}

static bool catches(const struct hotspot_emitter *emitter)
{
    for (size_t call = 0; call < hotspot_call_count(emitter->function); call++)
        if (callee_of(emitter, call)->options[HOTSPOT_THROWS])
            return emitter->port->slow_paths != NULL;
    return false;
}

/** Any of the method's calls may lead here, so nothing says which scopes are running. */
static void emit_exception_handler(struct hotspot_emitter *emitter)
{
    const struct hotspot_port *port = emitter->port;
    emitter->depth = 1;
    emitter->bci = NO_BCI;
    emitter->stored_depth = 0;
    emitter->knows_only_method = emitter->has_unnoted_slots = true;
    if (emitter->function->options[HOTSPOT_IS_C1]) {
        hotspot_mark(emitter);
        port->call(emitter, emitter->labels.c1_catch, false);
        port->trap(emitter->code);
    } else {
        emitter->link = port->slow_paths->exception_pc;
        hotspot_mark_transfer(emitter, NOTED_CALL_BY_REGISTER);
        port->jump(emitter->code, emitter->labels.exception_blob);
    }
}

static void emit_deopt_handler(const struct compiler *compiler, uint64_t original_pc)
{
    struct hotspot_emitter *emitter = compiler->emitter;
    emitter->routine->is_deopt_handler = true;
    emitter->lacks_scopes = false;
    hotspot_mark_transfer(emitter, NOTED_JUMP);
    if (!hotspot_slow_option(emitter, HOTSPOT_IS_UNPACKED)) {
        emitter->port->deopt_handler(emitter, compiler->nmethod.original_pc_offset);
        return;
    }
    builder_set(emitter->builder, original_pc, "original pc %zu", emitter->position);
    emitter->resume = original_pc;
    emitter->port->slow_paths->unpack(emitter);
    emitter->resume = 0;
}

static void emit_handlers(struct compiler *compiler, const struct hotspot_emitter *waiting,
                          const struct source_note *note)
{
    struct hotspot_emitter *emitter = compiler->emitter;
    const struct function *function = emitter->function;
    compiler->nmethod.exception_handler = code_address(emitter->code);
    if (catches(emitter)) {
        begin_handler(emitter, "catch", waiting, note);
        emit_exception_handler(emitter);
        end_handler(emitter);
    } else {
        emitter->port->trap(emitter->code);
    }
    compiler->nmethod.deopt_handler = code_address(emitter->code);
    if (hotspot_shape_of(function) != HOTSPOT_DEOPTIMISED) {
        emitter->port->trap(emitter->code);
        return;
    }
    if (calls_handle(emitter, hotspot_call_count(function) - 1)) {
        emitter->port->trap(emitter->code);
        compiler->nmethod.handle_deopt_handler = code_address(emitter->code);
    }
    begin_handler(emitter, "deopt", waiting, note);
    emit_deopt_handler(compiler, waiting->routine->deoptimised_at);
    end_handler(emitter);
}

void hotspot_emit_compiled(struct hotspot_emitter *emitter, size_t position)
{
    struct runtime_builder *builder = emitter->builder;
    const struct function *function = builder_function(builder, position);
    struct compiler compiler = {
        .emitter = emitter,
        .targets =
            arena_allocate(builder->arena, hotspot_call_count(function), sizeof(struct label)),
    };
    hotspot_begin_blob(emitter, "nmethod", ROLE_NMETHOD);
    emitter->blob.frame_size = lay_out(&compiler, function);
    hotspot_begin_function(emitter, position);
    struct source_note *note = builder->note;
    if (function->options[HOTSPOT_IS_C1])
        note->compiler = "c1";
    emit_body(&compiler);
    const struct hotspot_emitter waiting = *emitter;
    emit_return(&compiler);
    builder_end_routine(builder);

    compiler.nmethod.stubs = code_address(emitter->code);
    for (size_t call = 0; call < hotspot_call_count(function); call++)
        emit_call_site_stub(&compiler, call);
    emit_handlers(&compiler, &waiting, note);
    hotspot_end_nmethod(emitter, &compiler.nmethod);
    free(compiler.nmethod.points.items);
}
