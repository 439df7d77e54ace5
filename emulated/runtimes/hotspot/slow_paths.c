/*
 * The blobs for exceptions, a safepoint in a loop, deoptimisation and Math.sin. A program has only
 * those that it needs. Every caller catches what is thrown, and goes on as if its call had
 * returned.
 */
#include "emulated/runtimes/hotspot/nmethod.h"

static void begin_routine(struct hotspot_emitter *emitter, const char *name, struct label label)
{
    hotspot_begin_routine(emitter, name, KIND_STUB, emitter->blob.role);
    code_place(emitter->code, label);
}

/** Begins a blob that is one routine, and has a frame size. */
static void begin_stub(struct hotspot_emitter *emitter, const char *blob_name,
                       enum hotspot_role role, const char *name, struct label label)
{
    hotspot_begin_blob(emitter, blob_name, role);
    emitter->blob.frame_size = hotspot_stub_frame_size(emitter->port);
    begin_routine(emitter, name, label);
}

/** `safepoint` may be 0. */
static void end_stub(struct hotspot_emitter *emitter, uint64_t safepoint)
{
    builder_end_routine(emitter->builder);
    hotspot_end_stub(emitter, 0, &safepoint, safepoint != 0);
}

static void begin_leaf(struct hotspot_emitter *emitter, const char *name, struct label label)
{
    begin_routine(emitter, name, label);
    emitter->port->slow_paths->begin_leaf(emitter->code);
}

static void end_leaf(const struct hotspot_emitter *emitter)
{
    hotspot_mark_transfer(emitter, NOTED_RETURN);
    emit_bare_return(emitter->code);
    builder_end_routine(emitter->builder);
}

/** It stands for SharedRuntime::exception_handler_for_return_address. */
static void emit_find_handler(struct hotspot_emitter *emitter)
{
    const struct runtime_builder *builder = emitter->builder;
    begin_leaf(emitter, "find_handler", emitter->labels.find_handler);
    for (size_t i = 0; i < builder->plan->program->function_count; i++) {
        uint64_t handler = builder_get(builder, "catch handler %zu", i);
        for (size_t call = 0; handler && call < hotspot_call_count(builder_function(builder, i));
             call++)
            emitter->port->slow_paths->add_case(
                emitter->code, builder_get(builder, "resume %zu %zu", i, call), handler);
    }
    end_leaf(emitter);
}

/** It stands for all that Deoptimization does. */
static void emit_find_original_pc(struct hotspot_emitter *emitter)
{
    const struct runtime_builder *builder = emitter->builder;
    begin_leaf(emitter, "find_original_pc", emitter->labels.find_original_pc);
    for (size_t i = 0; i < builder->plan->program->function_count; i++)
        if (builder_function(builder, i)->options[HOTSPOT_IS_UNPACKED])
            emitter->port->slow_paths->add_case(emitter->code,
                                                builder_get(builder, "deopt handler %zu", i),
                                                builder_get(builder, "original pc %zu", i));
    end_leaf(emitter);
}

static void emit_forwarding(struct hotspot_emitter *emitter)
{
    hotspot_set_in_thread(emitter, WORD_SIZE, THREAD_PENDING_EXCEPTION, 0);
    emitter->port->slow_paths->forward(emitter);
}

static void emit_stub_routines(struct hotspot_emitter *emitter)
{
    hotspot_begin_blob(emitter, "StubRoutines (2)", ROLE_BLOB);
    if (emitter->state->options[HOTSPOT_THROWS]) {
        begin_routine(emitter, "forward_exception", emitter->labels.exception);
        emit_forwarding(emitter);
        builder_end_routine(emitter->builder);
    }
    emit_find_handler(emitter);
    emit_find_original_pc(emitter);
    begin_leaf(emitter, "dsin", emitter->labels.sine);
    end_leaf(emitter);
    hotspot_end_stub(emitter, 0, NULL, 0);
}

static void emit_c2_stubs(struct hotspot_emitter *emitter)
{
    const struct hotspot_slow_paths *paths = emitter->port->slow_paths;
    begin_stub(emitter, "_rethrow_Java", ROLE_RUNTIME_STUB, "rethrow_stub",
               emitter->labels.rethrow);
    emitter->port->enter(emitter, false);
    uint64_t safepoint = paths->look_up(emitter, emitter->labels.find_handler);
    paths->take_down(emitter);
    paths->jump_to_result(emitter);
    end_stub(emitter, safepoint);

    begin_stub(emitter, "ExceptionBlob", ROLE_EXCEPTION, "exception_blob",
               emitter->labels.exception_blob);
    end_stub(emitter, paths->exception_blob(emitter));
}

static void emit_c1_stubs(struct hotspot_emitter *emitter)
{
    const struct hotspot_port *port = emitter->port;
    hotspot_begin_blob(emitter, "unwind_exception Runtime1 stub", ROLE_RUNTIME_STUB);
    begin_routine(emitter, "unwind_stub", emitter->labels.unwind);
    port->slow_paths->forward(emitter);
    end_stub(emitter, 0);

    begin_stub(emitter, "forward_exception Runtime1 stub", ROLE_RUNTIME_STUB, "forward_stub",
               emitter->labels.c1_exception);
    hotspot_mark_return_address(emitter, port->arch->fp_register, WORD_SIZE);
    port->slow_paths->take_down(emitter);
    emit_forwarding(emitter);
    end_stub(emitter, 0);

    begin_stub(emitter, "handle_exception_from_callee Runtime1 stub", ROLE_RUNTIME_STUB,
               "catch_stub", emitter->labels.c1_catch);
    port->enter(emitter, false);
    port->slow_paths->look_up(emitter, emitter->labels.find_handler);
    port->slow_paths->return_to_result(emitter);
    port->slow_paths->take_exception_pc(emitter->code);
    port->slow_paths->take_down(emitter);
    port->slow_paths->jump_to_result(emitter);
    end_stub(emitter, 0);
}

/** After its first call the VM's own rebuilds frames, and nothing says how the stack stands. */
static void emit_deoptimiser(struct hotspot_emitter *emitter)
{
    const struct hotspot_slow_paths *paths = emitter->port->slow_paths;
    uint64_t safepoints[2];
    begin_stub(emitter, "DeoptimizationBlob", ROLE_DEOPTIMISER, "deopt_blob",
               emitter->labels.deoptimiser);
    emitter->port->enter(emitter, false);
    safepoints[0] = paths->look_up(emitter, emitter->labels.find_original_pc);
    emitter->is_undescribed = true;
    hotspot_mark(emitter);
    safepoints[1] = paths->look_up(emitter, emitter->labels.find_original_pc);
    paths->take_down(emitter);
    paths->jump_to_result(emitter);
    emitter->is_undescribed = false;
    builder_end_routine(emitter->builder);
    hotspot_end_stub(emitter, 0, safepoints, COUNT_OF(safepoints));
}

static bool has_math(const struct program *program)
{
    for (size_t i = 0; i < program->function_count; i++)
        if (program->functions[i].managed == &runtime_hotspot.shapes[HOTSPOT_MATH])
            return true;
    return false;
}

void hotspot_emit_slow_paths(struct hotspot_emitter *emitter)
{
    const uint32_t *options = emitter->state->options;
    if (options[HOTSPOT_THROWS] || options[HOTSPOT_IS_UNPACKED] || options[HOTSPOT_STOPS_IN_LOOP] ||
        has_math(emitter->builder->plan->program))
        emit_stub_routines(emitter);
    if (options[HOTSPOT_THROWS]) {
        emit_c2_stubs(emitter);
        emit_c1_stubs(emitter);
    }
    if (options[HOTSPOT_IS_UNPACKED])
        emit_deoptimiser(emitter);
    if (options[HOTSPOT_STOPS_IN_LOOP]) {
        begin_stub(emitter, "SafepointBlob", ROLE_SAFEPOINT, "loop_safepoint_blob",
                   emitter->labels.loop_safepoint);
        // Its return address is in the thread, until it fills the slot.
        emitter->has_unnoted_slots = true;
        hotspot_mark(emitter);
        end_stub(emitter, emitter->port->slow_paths->loop_safepoint(emitter));
    }
}
