/* The code cache: a heap of blocks, each with a CodeBlob's header in front of its code. */
#include "emulated/runtimes/hotspot/emitter.h"

#include <string.h>

enum {
    /** Those that belong to no function. */
    SHARED_BLOB_LIMIT = 16,
    /** The names of those, of nmethods and of codelets. */
    SHARED_STRING_LIMIT = 32,
    SAFEPOINT_FRAME_SIZE = 160,
};

uint64_t hotspot_reserve(struct code *code, size_t size)
{
    uint64_t address = code_address(code);
    bytes_pad_to(&code->text, code->text.size + size);
    return address;
}

void hotspot_set(struct code *code, uint64_t address, size_t size, uint64_t value)
{
    bytes_set_word(&code->text, address - code->origin, size, value);
}

uint64_t hotspot_align(struct code *code, uint64_t alignment)
{
    hotspot_reserve(code, round_up(code_address(code), alignment) - code_address(code));
    return code_address(code);
}

static void set_in(const struct hotspot_emitter *emitter, uint64_t record, enum hotspot_field_id id,
                   uint64_t value)
{
    const struct hotspot_field *field = &emitter->state->jdk->fields[id];
    if (field->name)
        hotspot_set(emitter->code, record + (uint64_t)field->offset, hotspot_field_size(field),
                    value);
}

void hotspot_set_field(const struct hotspot_emitter *emitter, enum hotspot_field_id id,
                       uint64_t value)
{
    set_in(emitter, emitter->blob.blob, id, value);
}

void hotspot_set_place(const struct hotspot_emitter *emitter, enum hotspot_field_id id,
                       uint64_t address, uint64_t base)
{
    const struct hotspot_field *field = &emitter->state->jdk->fields[id];
    if (field->name && hotspot_field_size(field) < WORD_SIZE)
        address = address ? address - base : UINT64_MAX;
    hotspot_set_field(emitter, id, address);
}

/** Its CodeBlobKind. */
static uint8_t kind_of(const char *name, enum hotspot_role role)
{
    enum {
        BUFFER = 2,
        VTABLE = 4
    };
    static const uint8_t kinds[ROLE_COUNT] = {
        [ROLE_NMETHOD] = 1,     [ROLE_WRAPPER] = 1,   [ROLE_ADAPTER] = 3,   [ROLE_RUNTIME_STUB] = 6,
        [ROLE_DEOPTIMISER] = 7, [ROLE_SAFEPOINT] = 8, [ROLE_EXCEPTION] = 9,
    };
    if (kinds[role])
        return kinds[role];
    return strcmp(name, "vtable chunks") == 0 ? VTABLE : BUFFER;
}

void hotspot_begin_blob(struct hotspot_emitter *emitter, const char *name, enum hotspot_role role)
{
    struct code *code = emitter->code;
    const struct hotspot_jdk *jdk = emitter->state->jdk;
    bool is_nmethod = role == ROLE_NMETHOD || role == ROLE_WRAPPER;
    size_t header_size = jdk->types[is_nmethod ? TYPE_NMETHOD : TYPE_BLOB].size;
    set_in(emitter, hotspot_reserve(code, jdk->types[TYPE_BLOCK].size), BLOCK_USED, true);
    uint64_t blob = hotspot_reserve(code, header_size);
    uint64_t begin = hotspot_align(code, CODE_ALIGNMENT);
    emitter->function = NULL;
    emitter->blob = (struct hotspot_routine){
        .role = role,
        .jdk_version = jdk->version,
        .blob_name = name,
        .blob = blob,
        .code_begin = begin,
        .compile_id = is_nmethod ? ++emitter->state->last_compile_id : 0,
    };
    hotspot_set_field(emitter, BLOB_NAME, hotspot_string(emitter, name));
    hotspot_set_field(emitter, BLOB_KIND, kind_of(name, role));
    hotspot_set_field(emitter, BLOB_HEADER_SIZE, header_size);
    hotspot_set_place(emitter, BLOB_CODE_BEGIN, begin, blob);
    hotspot_set_place(emitter, BLOB_CONTENT_BEGIN, begin, blob);
}

void hotspot_end_code(struct hotspot_emitter *emitter, uint64_t frame_complete)
{
    const struct hotspot_routine *blob = &emitter->blob;
    uint64_t end = hotspot_align(emitter->code, WORD_SIZE);
    hotspot_set_field(emitter, BLOB_CODE_END, end);
    hotspot_set_place(emitter, BLOB_DATA_OFFSET, end, blob->blob);
    hotspot_set_field(emitter, BLOB_FRAME_SIZE, blob->frame_size / WORD_SIZE);
    hotspot_set_place(emitter, BLOB_FRAME_COMPLETE, frame_complete, blob->code_begin);
}

void hotspot_end_blob(struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    uint64_t blob = emitter->blob.blob;
    uint64_t block = blob - emitter->state->jdk->types[TYPE_BLOCK].size;
    hotspot_set_place(emitter, BLOB_TOTAL_SIZE, code_address(code), blob);
    hotspot_set_field(emitter, BLOB_DATA_END, code_address(code));
    uint64_t length = (hotspot_align(code, SEGMENT_SIZE) - block) / SEGMENT_SIZE;
    set_in(emitter, block, BLOCK_LENGTH, length);
    emitter->state->block_lengths[emitter->state->block_count++] = (uint32_t)length;
}

static void end_shared_blob(struct hotspot_emitter *emitter)
{
    hotspot_end_code(emitter, 0);
    hotspot_end_blob(emitter);
}

static void emit_stub_routines(struct hotspot_emitter *emitter)
{
    hotspot_begin_blob(emitter, "StubRoutines (1)", ROLE_CALL_STUB);
    hotspot_begin_routine(emitter, "call_stub", KIND_STUB, ROLE_CALL_STUB);
    builder_place(emitter->builder, "call stub");
    emitter->port->adapters->call_stub(emitter);
    builder_end_routine(emitter->builder);
    if (!emitter->port->slow_paths || !emitter->state->options[HOTSPOT_THROWS])
        code_place(emitter->code, emitter->labels.exception);
    emitter->port->trap(emitter->code);
    end_shared_blob(emitter);
}

static void emit_adapters(struct hotspot_emitter *emitter)
{
    hotspot_begin_blob(emitter, "I2C/C2I adapters", ROLE_ADAPTER);
    hotspot_begin_routine(emitter, "i2c_adapter", KIND_STUB, ROLE_ADAPTER);
    builder_place(emitter->builder, "i2c");
    emitter->port->adapters->i2c_adapter(emitter);
    builder_end_routine(emitter->builder);
    hotspot_begin_routine(emitter, "c2i_adapter", KIND_STUB, ROLE_ADAPTER);
    builder_place(emitter->builder, "c2i");
    code_place(emitter->code, emitter->labels.c2i);
    emitter->port->adapters->c2i_adapter(emitter);
    builder_end_routine(emitter->builder);
    end_shared_blob(emitter);
}

/** It takes the place of a method that has unmade its frame, and ends the safepoint at once. */
static void emit_safepoint_blob(struct hotspot_emitter *emitter)
{
    const struct hotspot_port *port = emitter->port;
    hotspot_begin_blob(emitter, "SafepointBlob", ROLE_SAFEPOINT);
    emitter->blob.frame_size = port->reserved_below + SAFEPOINT_FRAME_SIZE;
    hotspot_begin_routine(emitter, "safepoint_blob", KIND_STUB, ROLE_SAFEPOINT);
    code_place(emitter->code, emitter->labels.safepoint);
    port->enter(emitter, false);
    port->set(emitter->code, port->value_register, (uint64_t)POLL_DISARMED);
    port->store(emitter->code, WORD_SIZE, port->thread_register, THREAD_POLLING_WORD,
                port->value_register);
    port->leave(emitter);
    builder_end_routine(emitter->builder);
    end_shared_blob(emitter);
}

static void emit_ricochet_blob(struct hotspot_emitter *emitter)
{
    hotspot_begin_blob(emitter, "RicochetBlob", ROLE_RICOCHET);
    hotspot_begin_routine(emitter, "ricochet_blob", KIND_STUB, ROLE_RICOCHET);
    emitter->port->adapters->bounce(emitter);
    builder_end_routine(emitter->builder);
    end_shared_blob(emitter);
}

static void emit_handle_adapter(struct hotspot_emitter *emitter, size_t position)
{
    hotspot_begin_blob(emitter, "MethodHandles adapters", ROLE_HANDLE_ADAPTER);
    hotspot_begin_function(emitter, position);
    emitter->port->adapters->ricochet(emitter);
    builder_end_routine(emitter->builder);
    end_shared_blob(emitter);
}

static void emit_interpreter(struct hotspot_emitter *emitter)
{
    static void (*const emitters[HOTSPOT_SHAPE_COUNT])(struct hotspot_emitter *, size_t) = {
        [HOTSPOT_INTERPRETED] = hotspot_emit_interpreted,
        [HOTSPOT_CALL_VM] = hotspot_emit_interpreted,
        [HOTSPOT_NATIVE_ENTRY] = hotspot_emit_native_entry,
        [HOTSPOT_OSR] = hotspot_emit_interpreted,
        [HOTSPOT_MATH] = hotspot_emit_math,
    };
    const struct program *program = emitter->builder->plan->program;
    hotspot_begin_blob(emitter, "Interpreter", ROLE_INTERPRETER);
    emitter->state->first_codelet = code_address(emitter->code);
    for (size_t i = 0; i < program->function_count; i++) {
        const struct function *function = &program->functions[i];
        if (function->managed && emitters[hotspot_shape_of(function)])
            emitters[hotspot_shape_of(function)](emitter, i);
    }
    // A JVM always has an interpreter, and walkers look its blob up by its first address.
    if (emitter->state->codelet_count == 0)
        hotspot_emit_error_exits(emitter);
    emitter->state->codelets_end = code_address(emitter->code);
    end_shared_blob(emitter);
}

/** Writes each function that has a blob, or a place in libjvm, to itself. */
static void emit_functions(struct hotspot_emitter *emitter, uint32_t module)
{
    static void (*const emitters[HOTSPOT_SHAPE_COUNT])(struct hotspot_emitter *, size_t) = {
        [HOTSPOT_COMPILED] = hotspot_emit_compiled, [HOTSPOT_DEOPTIMISED] = hotspot_emit_compiled,
        [HOTSPOT_NATIVE] = hotspot_emit_way_out,    [HOTSPOT_STUB] = hotspot_emit_way_out,
        [HOTSPOT_ENTRY] = hotspot_emit_way_in,      [HOTSPOT_RICOCHET] = emit_handle_adapter,
        [HOTSPOT_BLOB] = hotspot_emit_blob,         [HOTSPOT_LINKER] = hotspot_emit_linker,
    };
    const struct program *program = emitter->builder->plan->program;
    for (size_t i = 0; i < program->function_count; i++) {
        const struct function *function = &program->functions[i];
        if (function->managed && function->managed->module == module &&
            emitters[hotspot_shape_of(function)])
            emitters[hotspot_shape_of(function)](emitter, i);
    }
}

static void configure(const struct hotspot_emitter *emitter)
{
    struct hotspot_state *state = emitter->state;
    const struct program *program = emitter->builder->plan->program;
    for (size_t i = 0; i < program->function_count; i++)
        for (size_t key = 0; key < HOTSPOT_KEY_COUNT; key++)
            if (state->options[key] < program->functions[i].options[key])
                state->options[key] = program->functions[i].options[key];
    uint32_t wanted = state->options[HOTSPOT_JDK];
    uint32_t newest = emitter->port->newest_jdk;
    state->jdk = &hotspot_jdks[wanted < newest ? wanted : newest];
}

static void make_labels(struct code *code, struct hotspot_labels *labels)
{
    struct label *const all[] = {
        &labels->c2i,         &labels->safepoint,      &labels->loop_safepoint,
        &labels->exception,   &labels->c1_exception,   &labels->rethrow,
        &labels->unwind,      &labels->exception_blob, &labels->c1_catch,
        &labels->deoptimiser, &labels->find_handler,   &labels->find_original_pc,
        &labels->sine,
    };
    for (size_t i = 0; i < COUNT_OF(all); i++)
        *all[i] = code_new_label(code);
}

static void emit_code_cache(struct hotspot_emitter *emitter)
{
    struct hotspot_state *state = emitter->state;
    struct arena *arena = emitter->builder->arena;
    size_t count = emitter->builder->plan->program->function_count;
    state->block_lengths = arena_allocate(arena, count + SHARED_BLOB_LIMIT, sizeof(uint32_t));
    state->strings = arena_allocate(arena, count + SHARED_STRING_LIMIT, sizeof(const char *));
    configure(emitter);
    make_labels(emitter->code, &emitter->labels);

    state->heap_low = hotspot_align(emitter->code, SEGMENT_SIZE);
    emit_stub_routines(emitter);
    emit_interpreter(emitter);
    emit_adapters(emitter);
    emit_safepoint_blob(emitter);
    if (emitter->port->adapters->bounce)
        emit_ricochet_blob(emitter);
    if (emitter->port->slow_paths)
        hotspot_emit_slow_paths(emitter);
    state->heap_middle = code_address(emitter->code);
    emit_functions(emitter, HOTSPOT_CODE_CACHE);
    state->heap_high = code_address(emitter->code);
}

void hotspot_emit_code(struct runtime_builder *builder, uint32_t module)
{
    struct hotspot_emitter emitter = {
        .builder = builder,
        .code = builder->code,
        .state = builder->state,
        .port = hotspot_port_for(builder->plan->arch),
    };
    if (module == HOTSPOT_CODE_CACHE)
        emit_code_cache(&emitter);
    else
        emit_functions(&emitter, module);
}
