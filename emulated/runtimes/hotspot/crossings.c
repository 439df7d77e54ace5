/* The ways from Java to C and back, which keep the chain of anchors. */
#include "emulated/runtimes/hotspot/nmethod.h"

enum {
    /** Above the JavaCallWrapper, the state that the thread was in. */
    SAVED_STATE = WRAPPER_SIZE,
    WAY_IN_LOCALS = STUB_ARGUMENTS_SIZE + WRAPPER_SIZE + 2 * WORD_SIZE,
};

static void set_in_thread(const struct hotspot_emitter *emitter, uint32_t thread, size_t size,
                          int64_t field, uint64_t value)
{
    const struct hotspot_port *port = emitter->port;
    port->set(emitter->code, port->value_register, value);
    port->store(emitter->code, size, thread, field, port->value_register);
}

/** The sp goes first, because it says whether the rest means anything. */
static void clear_anchor(const struct hotspot_emitter *emitter, uint32_t thread)
{
    const struct hotspot_port *port = emitter->port;
    set_in_thread(emitter, thread, WORD_SIZE, THREAD_ANCHOR + ANCHOR_SP, 0);
    port->store(emitter->code, WORD_SIZE, thread, THREAD_ANCHOR + ANCHOR_FP, port->value_register);
    port->store(emitter->code, WORD_SIZE, thread, THREAD_ANCHOR + ANCHOR_PC, port->value_register);
}

void hotspot_set_in_thread(const struct hotspot_emitter *emitter, size_t size, int64_t field,
                           uint64_t value)
{
    set_in_thread(emitter, emitter->port->thread_register, size, field, value);
}

void hotspot_leave_java(struct hotspot_emitter *emitter)
{
    bool is_native = emitter->builder->note->kind == KIND_NATIVE_METHOD;
    hotspot_set_in_thread(emitter, INT_SIZE, THREAD_STATE,
                          is_native ? STATE_IN_NATIVE : STATE_IN_VM);
    emitter->has_anchor = true;
    hotspot_mark(emitter);
}

void hotspot_return_from_c(struct hotspot_emitter *emitter)
{
    emitter->has_anchor = false;
    hotspot_mark(emitter);
    emitter->port->resume_java(emitter->code);
    hotspot_set_in_thread(emitter, INT_SIZE, THREAD_STATE, STATE_IN_JAVA);
    clear_anchor(emitter, emitter->port->thread_register);
}

uint64_t hotspot_call_c(struct hotspot_emitter *emitter, size_t call)
{
    const struct hotspot_port *port = emitter->port;
    struct runtime_builder *builder = emitter->builder;
    port->set_anchor(emitter, builder_get(builder, "resume %zu %zu", emitter->position, call));
    hotspot_leave_java(emitter);
    port->arch->frames->call(emitter->code, (struct label){hotspot_callee(emitter, call)});
    uint64_t resume = code_address(emitter->code);
    builder_place(builder, "resume %zu %zu", emitter->position, call);
    hotspot_return_from_c(emitter);
    return resume;
}

static void leave_way_out(struct hotspot_emitter *emitter)
{
    bool throws = hotspot_slow_option(emitter, HOTSPOT_THROWS);
    if (throws)
        hotspot_set_in_thread(emitter, WORD_SIZE, THREAD_PENDING_EXCEPTION, HOTSPOT_MIRROR);
    if (!throws || !emitter->function->options[HOTSPOT_IS_C1]) {
        emitter->port->leave(emitter);
        return;
    }
    hotspot_mark_transfer(emitter, NOTED_TAIL_CALL);
    emitter->port->jump(emitter->code, emitter->labels.c1_exception);
    hotspot_frame_is_unmade(emitter);
}

void hotspot_emit_way_out(struct hotspot_emitter *emitter, size_t position)
{
    const struct hotspot_port *port = emitter->port;
    struct runtime_builder *builder = emitter->builder;
    const struct function *function = builder_function(builder, position);
    bool is_wrapper = hotspot_shape_of(function) == HOTSPOT_NATIVE;
    if (is_wrapper)
        hotspot_begin_blob(emitter, "native nmethod", ROLE_WRAPPER);
    else
        hotspot_begin_blob(emitter, arena_format(builder->arena, "_%s_Java", function->name.text),
                           ROLE_RUNTIME_STUB);
    emitter->blob.frame_size = hotspot_stub_frame_size(port);
    hotspot_begin_function(emitter, position);
    port->enter(emitter, is_wrapper);
    struct hotspot_nmethod nmethod = {.frame_complete = code_address(emitter->code)};
    uint64_t *resumes = arena_allocate(builder->arena, function->call_count, sizeof *resumes);

    builder_begin_body(builder);
    port->set(emitter->code, port->value_register, builder->plan->frames[position].value);
    for (size_t call = 0; call < function->call_count; call++)
        resumes[call] = hotspot_call_c(emitter, call);
    builder_end_body(builder);
    leave_way_out(emitter);
    builder_end_routine(builder);

    if (is_wrapper) {
        hotspot_end_nmethod(emitter, &nmethod);
    } else {
        hotspot_end_stub(emitter, nmethod.frame_complete, resumes, function->call_count);
    }
}

void hotspot_emit_linker(struct hotspot_emitter *emitter, size_t position)
{
    hotspot_begin_blob(emitter, "native nmethod", ROLE_WRAPPER);
    hotspot_begin_function(emitter, position);
    hotspot_jump_to_method(emitter, builder_callee(emitter->builder, position, 0));
    builder_end_routine(emitter->builder);
    hotspot_end_nmethod(emitter, &(struct hotspot_nmethod){0});
}

/** Moves the thread's anchor and state into the JavaCallWrapper at `wrapper`, or back. */
static void move_anchor(const struct hotspot_emitter *emitter, int64_t wrapper, bool is_back)
{
    static const struct {
        size_t size;
        int64_t in_thread;
        int64_t in_wrapper;
    } parts[] = {
        {WORD_SIZE, THREAD_ANCHOR + ANCHOR_FP, WRAPPER_ANCHOR + ANCHOR_FP},
        {WORD_SIZE, THREAD_ANCHOR + ANCHOR_PC, WRAPPER_ANCHOR + ANCHOR_PC},
        {WORD_SIZE, THREAD_ANCHOR + ANCHOR_SP, WRAPPER_ANCHOR + ANCHOR_SP},
        {INT_SIZE, THREAD_STATE, SAVED_STATE},
    };
    const struct hotspot_port *port = emitter->port;
    const uint32_t bases[] = {port->address_register, port->arch->sp_register};
    port->set(emitter->code, port->address_register, builder_get(emitter->builder, "main_thread"));
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        const int64_t offsets[] = {parts[i].in_thread, wrapper + parts[i].in_wrapper};
        port->load(emitter->code, parts[i].size, port->value_register, bases[is_back],
                   offsets[is_back]);
        port->store(emitter->code, parts[i].size, bases[!is_back], offsets[!is_back],
                    port->value_register);
    }
}

static void call_java(struct hotspot_emitter *emitter, size_t call, uint32_t offset)
{
    const struct hotspot_port *port = emitter->port;
    struct code *code = emitter->code;
    uint32_t sp = port->arch->sp_register;
    int64_t wrapper = (int64_t)port->arch->stack_bias + offset;
    move_anchor(emitter, wrapper, false);
    clear_anchor(emitter, port->address_register);
    set_in_thread(emitter, port->address_register, INT_SIZE, THREAD_STATE, STATE_IN_JAVA);
    port->set(code, port->value_register,
              hotspot_method(emitter->builder, hotspot_callee(emitter, call), 0));
    port->store(code, WORD_SIZE, sp, wrapper + WRAPPER_THREAD, port->address_register);
    port->store(code, WORD_SIZE, sp, wrapper + WRAPPER_METHOD, port->value_register);
    port->adapters->call_call_stub(emitter, offset);
    move_anchor(emitter, wrapper, true);
}

static const struct noted_slot *note_anchor(struct arena *arena, uint32_t wrapper)
{
    static const char *const names[] = {"anchor_sp", "anchor_pc", "anchor_fp"};
    struct noted_slot *slots = arena_allocate(arena, COUNT_OF(names) + 1, sizeof *slots);
    for (uint32_t i = 0; i < COUNT_OF(names); i++)
        slots[i] = (struct noted_slot){
            .name = names[i],
            .where = {.base = AT_SP, .offset = wrapper + WRAPPER_ANCHOR + i * WORD_SIZE}};
    return slots;
}

/** It stands for JavaCalls::call_helper, and is an ordinary native function. */
void hotspot_emit_way_in(struct hotspot_emitter *emitter, size_t position)
{
    struct runtime_builder *builder = emitter->builder;
    const struct arch_frames *native = emitter->port->arch->frames;
    const struct function shape = {.shape = SHAPE_FP, .size = WAY_IN_LOCALS};
    struct frame frame = {.function = &shape, .ending = ENDING_RETURN};
    native->lay_out(&frame);
    uint32_t wrapper = frame.locals_offset + STUB_ARGUMENTS_SIZE;

    hotspot_begin_function(emitter, position);
    native->prologue(emitter->code, &frame);
    builder_begin_body(builder);
    emitter->slots = note_anchor(builder->arena, wrapper);
    hotspot_mark(emitter);
    emitter->port->set(emitter->code, emitter->port->value_register,
                       builder->plan->frames[position].value);
    for (size_t call = 0; call < emitter->function->call_count; call++)
        call_java(emitter, call, wrapper);
    builder_end_body(builder);
    emitter->slots = NULL;
    hotspot_mark(emitter);
    native->epilogue(emitter->code, &frame);
    builder_end_routine(builder);
}
