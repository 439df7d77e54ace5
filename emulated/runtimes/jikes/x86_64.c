/* Jikes RVM's frames. The frame pointer is no register: it is a field of the thread. */
#include "emulated/runtimes/jikes/method.h"
#include "emulated/runtimes/jikes/mnemonics.h"

enum {
    RSP = X86_64_RSP,
    RBP = X86_64_RBP,
    RBX = X86_64_RBX,
    RDI = X86_64_RDI,
    THREAD = X86_64_RSI,
    VALUE = X86_64_RAX,
    ENVIRONMENT = X86_64_RCX,
    /** Counts a method's calls to itself. */
    DEPTH = X86_64_R8,

    /* From the frame pointer. */
    BRIDGE_PREVIOUS_TOP = -16,
    JNI_SAVED_RBP = -32,
    JNI_ENVIRONMENT = -40,
    JNI_BASE_POINTER = -48,
};

/** The registers that a frame saves below its header, from the highest address down. */
static size_t saved_registers(const struct method *method, uint32_t saved[CALLEE_SAVED_LIMIT])
{
    const struct arch *arch = method->code->arch;
    size_t count = 0;
    if (method->shape == JIKES_BASELINE || method->shape == JIKES_JNI) {
        saved[count++] = RDI;
        saved[count++] = RBX;
    }
    if (method->shape == JIKES_JNI)
        saved[count++] = RBP;
    for (size_t i = 0;
         method->function->managed->is_called_natively && i < arch->callee_saved_count; i++)
        saved[count++] = arch->callee_saved[i];
    for (size_t i = 0; i < method->frame->save_count; i++)
        saved[count++] = method->frame->saves[i];
    return count;
}

/** Bytes between the saved registers and the sp. */
static int64_t body_size(const struct method *method)
{
    return (int64_t)(round_up(method->function->size, WORD_SIZE) +
                     (uint64_t)method->function->scopes->slot_count * WORD_SIZE);
}

static void push_header(struct method *method)
{
    struct code *code = method->code;
    move_fp_field(code, OP_GROUP5, GROUP5_PUSH);
    jikes_mark_header(method, 1, NO_BCI);
    store(code, THREAD, JIKES_THREAD_FP, RSP);
    if (method->shape == JIKES_TRAP) {
        op_constant(code, SUB, RSP, WORD_SIZE);
        store_half(code, method->record->id);
    } else {
        push_number(code, method->record->id);
    }
    jikes_mark_header(method, 2, NO_BCI);
}

/** The link leads to the newest Java-to-C stub, past all C frames, or is the sentinel. */
static void push_header_from_c(struct method *method)
{
    struct code *code = method->code;
    mov_constant(code, ENVIRONMENT, builder_get(method->builder, "jniEnvironment"));
    load(code, THREAD, ENVIRONMENT, JIKES_ENVIRONMENT_THREAD);
    load(code, VALUE, ENVIRONMENT, JIKES_ENVIRONMENT_TOP_JAVA_FP);
    if (method->shape == JIKES_THREAD)
        push_number(code, JIKES_SENTINEL_FP);
    else
        push(code, VALUE);
    op(code, SUB, VALUE, RSP);
    push_number(code, method->record->id);
    jikes_mark_header(method, 2, NO_BCI);
    push(code, VALUE);
    lea(code, VALUE, RSP, -BRIDGE_PREVIOUS_TOP);
    store(code, THREAD, JIKES_THREAD_FP, VALUE);
}

static void leave_for_c(const struct method *method)
{
    struct code *code = method->code;
    lea(code, RBP, RSP, -JNI_SAVED_RBP);
    mov_constant(code, ENVIRONMENT, builder_get(method->builder, "jniEnvironment"));
    push(code, ENVIRONMENT);
    push_memory(code, ENVIRONMENT, JIKES_ENVIRONMENT_BASE_POINTER);
    store(code, ENVIRONMENT, JIKES_ENVIRONMENT_BASE_POINTER, RBP);
    store(code, ENVIRONMENT, JIKES_ENVIRONMENT_TOP_JAVA_FP, RBP);
    op_constant(code, AND, RSP, -STACK_ALIGNMENT);
}

static void return_from_c(const struct method *method)
{
    struct code *code = method->code;
    load(code, ENVIRONMENT, RBP, JNI_ENVIRONMENT);
    load(code, THREAD, ENVIRONMENT, JIKES_ENVIRONMENT_THREAD);
    load(code, VALUE, RBP, JNI_BASE_POINTER);
    store(code, ENVIRONMENT, JIKES_ENVIRONMENT_BASE_POINTER, VALUE);
    lea(code, RSP, RBP, JNI_SAVED_RBP);
}

static void store_locals(struct method *method)
{
    const struct scope *scope = method->function->scopes;
    // The sp is at the last slot.
    int64_t sp = jikes_local_offset(method, scope->slot_count - 1, LOCAL_INT);
    for (size_t i = 0; i < scope->local_count; i++) {
        const struct local *local = &scope->locals[i];
        if (local->is_dead)
            continue;
        mov_constant(method->code, VALUE, local->value);
        store(method->code, RSP, jikes_local_offset(method, local->slot, local->type) - sp, VALUE);
    }
    method->has_locals = true;
}

static void prologue(struct method *method)
{
    struct code *code = method->code;
    uint32_t saved[CALLEE_SAVED_LIMIT];
    size_t count = saved_registers(method, saved);
    jikes_mark_header(method, 0, NO_BCI);
    if (method->function->managed->is_called_natively)
        push_header_from_c(method);
    else
        push_header(method);
    for (size_t i = 0; i < count; i++)
        push(code, saved[i]);
    if (body_size(method))
        op_constant(code, SUB, RSP, body_size(method));
    if (method->shape == JIKES_JNI)
        leave_for_c(method);
    store_locals(method);
}

static void invoke(const struct method *method, size_t callee, int32_t bci)
{
    struct code *code = method->code;
    const struct function *function = builder_function(method->builder, callee);
    if (function->recurse && callee != method->position)
        op(code, XOR, DEPTH, DEPTH);
    for (uint32_t i = 0; function->managed && i < function->options[JIKES_ARGUMENTS]; i++)
        push(code, VALUE);
    if (method->shape == JIKES_OPT)
        jikes_mark(method, method->function->scope_count, bci, true);
    code->arch->frames->call(code, (struct label){callee});
    if (method->shape == JIKES_OPT) {
        jikes_add_point(method, bci);
        // So that the instruction at the map's entry is still this bytecode's.
        mov_constant(code, VALUE, method->frame->value);
    }
}

static void invoke_self(const struct method *method, struct label done)
{
    struct code *code = method->code;
    struct label innermost = code_new_label(code);
    op_constant(code, CMP, DEPTH, method->function->recurse);
    jump_if(code, ABOVE_OR_EQUAL, innermost);
    op_constant(code, ADD, DEPTH, 1);
    invoke(method, method->position, scopes_call_bci(method->function, 0));
    if (method->shape == JIKES_OPT)
        jikes_mark(method, 1, NO_BCI, true);
    jmp(code, done);
    code_place(code, innermost);
}

/** Returns the index of the bytecode that returns. */
static int32_t body(const struct method *method)
{
    const struct function *function = method->function;
    struct code *code = method->code;
    struct label done = code_new_label(code);
    size_t call = 0;
    jikes_begin_bytecode(method, scopes_call_bci(function, 0));
    mov_constant(code, VALUE, method->frame->value);
    for (size_t i = 0; i < method->frame->save_count; i++)
        lea(code, method->frame->saves[i], VALUE, method->frame->saves[i]);
    if (function->recurse) {
        invoke_self(method, done);
        call++;
    }
    for (size_t i = 0; i < function->call_count; i++, call++) {
        if (call > 0)
            jikes_begin_bytecode(method, scopes_call_bci(function, call));
        invoke(method, builder_callee(method->builder, method->position, i),
               scopes_call_bci(function, call));
    }
    code_place(code, done);
    return scopes_call_bci(function, call ? call : 1);
}

static void pop_header_for_c(struct method *method, int32_t bci)
{
    struct code *code = method->code;
    pop(code, VALUE);
    lea(code, X86_64_RDX, RSP, -JIKES_METHOD_ID);
    op(code, ADD, VALUE, X86_64_RDX);
    mov_constant(code, ENVIRONMENT, builder_get(method->builder, "jniEnvironment"));
    store(code, ENVIRONMENT, JIKES_ENVIRONMENT_TOP_JAVA_FP, VALUE);
    store(code, THREAD, JIKES_THREAD_FP, VALUE);
    jikes_mark_header(method, 0, bci);
    op_constant(code, ADD, RSP, -FP_FROM_CALLER);
}

static void pop_header(struct method *method, int32_t bci)
{
    op_constant(method->code, ADD, RSP, -JIKES_METHOD_ID);
    jikes_mark_header(method, 1, bci);
    move_fp_field(method->code, JIKES_OP_POP_MEMORY, 0);
    jikes_mark_header(method, 0, bci);
}

static void epilogue(struct method *method, int32_t return_bci)
{
    struct code *code = method->code;
    uint32_t saved[CALLEE_SAVED_LIMIT];
    uint32_t popped = method->function->options[JIKES_ARGUMENTS] * WORD_SIZE;
    int32_t bci = has_bytecode_map(method) ? return_bci : NO_BCI;
    method->has_locals = false;
    if (has_bytecode_map(method))
        jikes_add_point(method, bci);
    jikes_mark_header(method, 2, bci);
    if (method->shape == JIKES_JNI)
        return_from_c(method);
    if (body_size(method))
        op_constant(code, ADD, RSP, body_size(method));
    for (size_t i = saved_registers(method, saved); i-- > 0;)
        pop(code, saved[i]);
    if (method->function->managed->is_called_natively)
        pop_header_for_c(method, bci);
    else
        pop_header(method, bci);
    ret_popping(code, popped);
}

static void emit_method(struct runtime_builder *builder, size_t position)
{
    struct jikes_state *state = builder->state;
    const struct function *function = builder_function(builder, position);
    struct method method = {
        .builder = builder,
        .code = builder->code,
        .position = position,
        .function = function,
        .frame = &builder->plan->frames[position],
        .shape = jikes_shape_of(function),
        .record = &state->functions[position],
    };
    *method.record = (struct jikes_code){
        .start = code_address(builder->code),
        // One more for a call to itself, and one for the return.
        .points =
            arena_allocate(builder->arena, function->call_count + 2, sizeof(struct jikes_point)),
        .id = function->managed->kind == KIND_INVISIBLE ? JIKES_INVISIBLE_ID : ++state->last_id,
    };
    builder_begin_function(builder, position);
    prologue(&method);
    builder_begin_body(builder);
    int32_t return_bci = body(&method);
    builder_end_body(builder);
    epilogue(&method, return_bci);
    method.record->end = code_address(builder->code);
    builder_end_routine(builder);
}

void jikes_emit_x86_64(struct runtime_builder *builder, uint32_t module)
{
    (void)module;
    struct jikes_state *state = builder->state;
    size_t count = builder->plan->program->function_count;
    state->functions = arena_allocate(builder->arena, count, sizeof *state->functions);
    for (size_t i = 0; i < count; i++)
        if (builder_function(builder, i)->managed)
            emit_method(builder, i);
}
