#include "emulated/runtimes/hotspot/nmethod.h"

enum {
    /** A compressed number is in base 64, and ends at the first byte below 192, or at the fifth. */
    COMPRESSED_BASE = 64,
    COMPRESSED_CONTINUES = 192,
    COMPRESSED_SIZE_LIMIT = 5,

    CODE_LOCATION = 0,
    CODE_INT = 1,
    LOCATION_INVALID = 0,
    LOCATION_IS_REGISTER = 0x10,
    LOCATION_SHIFT = 5,
    HALVES_PER_WORD = 2,
    OOP_MAP_KIND_BITS = 2,

    /** The first byte of the scopes, so that no scope has the offset 0, which means none. */
    SCOPES_FILLER = 0xff,
    COMPILER_TYPE_C1 = 1,
    COMPILER_TYPE_C2 = 2,
    LEVEL_C1 = 3,
    LEVEL_C2 = 4,
    STATE_NOT_ENTRANT = 2,
};

/** Offsets from the start of the scopes. */
struct scope_offsets {
    uint64_t start;
    uint32_t locals[INLINED_LIMIT + 1];
    /** Each scope at the call that it inlines: without its locals, and with them. */
    uint32_t parents[2][INLINED_LIMIT + 1];
};

static void put_compressed(struct code *code, uint32_t value)
{
    for (int i = 1; i < COMPRESSED_SIZE_LIMIT && value >= COMPRESSED_CONTINUES; i++) {
        value -= COMPRESSED_CONTINUES;
        bytes_add_word(&code->text, 1, COMPRESSED_CONTINUES + value % COMPRESSED_BASE);
        value /= COMPRESSED_BASE;
    }
    bytes_add_word(&code->text, 1, value);
}

/** Registers, and the stack from the sp up, are both counted in halves of a word. */
static uint32_t half_of(const struct hotspot_port *port, const struct local *local,
                        const struct value_location *home)
{
    for (size_t i = 0; home->base == IN_REGISTER && i < port->local_register_count; i++)
        if (port->local_registers[i] == home->reg)
            return port->local_encodings[i] * HALVES_PER_WORD;
    bool is_second = port->arch->big_endian && local_type_mask(local->type) == UINT32_MAX;
    return (uint32_t)home->offset / INT_SIZE + is_second;
}

static uint32_t location_of(const struct hotspot_port *port, const struct local *local,
                            const struct value_location *home)
{
    static const uint32_t types[LOCAL_TYPE_COUNT] = {[LOCAL_INT] = 1,
                                                     [LOCAL_FLOAT] = 1,
                                                     [LOCAL_REFERENCE] = 2,
                                                     [LOCAL_LONG] = 4,
                                                     [LOCAL_DOUBLE] = 6};
    if (local->is_dead)
        return LOCATION_INVALID;
    return half_of(port, local, home) << LOCATION_SHIFT | types[local->type] |
           (home->base == IN_REGISTER ? LOCATION_IS_REGISTER : 0U);
}

static void put_locals(const struct hotspot_emitter *emitter, size_t index)
{
    const struct scope *scope = &emitter->function->scopes[index];
    put_compressed(emitter->code, scope->slot_count);
    for (size_t i = 0; i < scope->local_count; i++) {
        const struct local *local = &scope->locals[i];
        if (local_type_is_wide(local->type)) {
            // The first of its two slots is a constant 0, or is as dead as the second.
            put_compressed(emitter->code, local->is_dead ? CODE_LOCATION : CODE_INT);
            put_compressed(emitter->code, 0);
        }
        put_compressed(emitter->code, CODE_LOCATION);
        put_compressed(emitter->code, location_of(emitter->port, local, &emitter->homes[index][i]));
    }
}

static uint32_t put_scope(struct code *code, const struct scope_offsets *offsets, size_t index,
                          int32_t bci, bool with_locals)
{
    uint32_t offset = (uint32_t)(code_address(code) - offsets->start);
    put_compressed(code, index ? offsets->parents[with_locals][index - 1] : 0);
    put_compressed(code, (uint32_t)index + 1);
    put_compressed(code, (uint32_t)(bci + 1));
    put_compressed(code, with_locals ? offsets->locals[index] : 0);
    put_compressed(code, 0); // No expressions.
    put_compressed(code, 0); // No monitors.
    return offset;
}

static void put_shared_scopes(const struct hotspot_emitter *emitter, struct scope_offsets *offsets)
{
    struct code *code = emitter->code;
    const struct function *function = emitter->function;
    offsets->start = code_address(code);
    bytes_add_word(&code->text, 1, SCOPES_FILLER);
    for (size_t i = 0; i < function->scope_count; i++) {
        if (function->scopes[i].slot_count) {
            offsets->locals[i] = (uint32_t)(code_address(code) - offsets->start);
            put_locals(emitter, i);
        }
        for (int with = 0; with < 2 && i + 1 < function->scope_count; with++)
            offsets->parents[with][i] =
                put_scope(code, offsets, i, (int32_t)function->scopes[i].bci, with);
    }
}

static void put_pc_desc(struct code *code, uint64_t pc, uint32_t scope, uint32_t flags)
{
    uint64_t desc = hotspot_reserve(code, PC_DESC_SIZE);
    hotspot_set(code, desc + PC_DESC_PC, INT_SIZE, pc);
    hotspot_set(code, desc + PC_DESC_SCOPE, INT_SIZE, scope);
    hotspot_set(code, desc + PC_DESC_FLAGS, INT_SIZE, flags);
}

static void set_offset(const struct hotspot_emitter *emitter, uint64_t field, uint64_t address)
{
    uint64_t blob = emitter->blob.blob;
    hotspot_set(emitter->code, blob + field, INT_SIZE, address - blob);
}

static void set_word(const struct hotspot_emitter *emitter, uint64_t field, uint64_t word)
{
    hotspot_set(emitter->code, emitter->blob.blob + field, WORD_SIZE, word);
}

/** The PcDescs lie between two that no pc is outside of. */
static void put_debug_information(const struct hotspot_emitter *emitter,
                                  const struct hotspot_nmethod *nmethod)
{
    struct code *code = emitter->code;
    const struct hotspot_point *points = nmethod->points.items;
    size_t count = nmethod->points.count;
    uint32_t *scopes = arena_allocate(emitter->builder->arena, count, sizeof *scopes);
    struct scope_offsets offsets = {0};
    put_shared_scopes(emitter, &offsets);
    for (size_t i = 0; i < count; i++)
        scopes[i] =
            put_scope(code, &offsets, points[i].depth - 1, points[i].bci, points[i].is_safepoint);
    set_offset(emitter, NMETHOD_PC_DESCS, hotspot_align(code, WORD_SIZE));
    put_pc_desc(code, UINT64_MAX, 0, 0);
    for (size_t i = 0; i < count; i++)
        put_pc_desc(code, points[i].pc - emitter->blob.code_begin, scopes[i], points[i].flags);
    put_pc_desc(code, INT32_MAX, 0, 0);
}

static void put_oop_map(const struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    uint64_t map = hotspot_reserve(code, OOP_MAP_SIZE);
    uint32_t count = 0;
    for (size_t index = 0; index < emitter->function->scope_count; index++) {
        const struct scope *scope = &emitter->function->scopes[index];
        for (size_t i = 0; i < scope->local_count; i++) {
            const struct value_location *home = &emitter->homes[index][i];
            if (scope->locals[i].type != LOCAL_REFERENCE || scope->locals[i].is_dead)
                continue;
            uint32_t where = half_of(emitter->port, &scope->locals[i], home) +
                             (home->base == IN_REGISTER ? 0U : FIRST_STACK_REGISTER);
            put_compressed(code, where << OOP_MAP_KIND_BITS);
            count++;
        }
    }
    hotspot_set(code, map + OOP_MAP_COUNT, INT_SIZE, count);
}

/** No local moves, so the safepoints share one map. */
static void put_oop_maps(const struct hotspot_emitter *emitter,
                         const struct hotspot_nmethod *nmethod)
{
    struct code *code = emitter->code;
    uint64_t maps = hotspot_reserve(code, OOP_MAPS_SIZE);
    uint32_t count = 0;
    for (size_t i = 0; i < nmethod->points.count; i++) {
        if (!nmethod->points.items[i].is_safepoint)
            continue;
        hotspot_set(code, hotspot_reserve(code, OOP_MAP_PAIR_SIZE) + OOP_MAP_PAIR_PC, INT_SIZE,
                    nmethod->points.items[i].pc - emitter->blob.code_begin);
        count++;
    }
    put_oop_map(emitter);
    hotspot_set(code, maps + OOP_MAPS_COUNT, INT_SIZE, count);
    hotspot_set(code, maps + OOP_MAPS_BYTES, INT_SIZE, hotspot_align(code, WORD_SIZE) - maps);
    set_word(emitter, BLOB_OOP_MAPS, maps);
}

static void set_compiler(const struct hotspot_emitter *emitter)
{
    struct code *code = emitter->code;
    const struct function *function = emitter->function;
    uint64_t blob = emitter->blob.blob;
    bool is_c1 = function->options[HOTSPOT_IS_C1];
    hotspot_set(code, blob + BLOB_COMPILER_TYPE, INT_SIZE,
                is_c1 ? COMPILER_TYPE_C1 : COMPILER_TYPE_C2);
    hotspot_set(code, blob + NMETHOD_LEVEL, INT_SIZE, is_c1 ? LEVEL_C1 : LEVEL_C2);
    if (hotspot_shape_of(function) == HOTSPOT_DEOPTIMISED)
        hotspot_set(code, blob + NMETHOD_STATE, 1, STATE_NOT_ENTRANT);
    if (function->options[HOTSPOT_IS_OSR]) {
        hotspot_set(code, blob + NMETHOD_ENTRY_BCI, INT_SIZE, function->scopes->bci);
        set_word(emitter, NMETHOD_OSR_ENTRY, emitter->blob.code_begin);
    }
}

static void set_header(const struct hotspot_emitter *emitter, const struct hotspot_nmethod *nmethod)
{
    struct code *code = emitter->code;
    const struct hotspot_routine *blob = &emitter->blob;
    set_word(emitter, NMETHOD_METHOD, hotspot_method(emitter->builder, emitter->position, 0));
    set_word(emitter, NMETHOD_ENTRY, blob->code_begin);
    set_word(emitter, NMETHOD_VERIFIED_ENTRY, blob->code_begin);
    set_word(emitter, NMETHOD_DEOPT_HANDLER, nmethod->deopt_handler);
    set_word(emitter, NMETHOD_HANDLE_DEOPT_HANDLER, nmethod->deopt_handler);
    set_offset(emitter, NMETHOD_CONSTANTS, blob->code_begin);
    set_offset(emitter, NMETHOD_STUBS, nmethod->stubs ? nmethod->stubs : code_address(code));
    if (nmethod->exception_handler)
        set_offset(emitter, NMETHOD_EXCEPTION_HANDLER, nmethod->exception_handler);
    hotspot_set(code, blob->blob + NMETHOD_ORIGINAL_PC, INT_SIZE, nmethod->original_pc_offset);
    hotspot_set(code, blob->blob + NMETHOD_COMPILE_ID, INT_SIZE, blob->compile_id);
    hotspot_set(code, blob->blob + NMETHOD_ENTRY_BCI, INT_SIZE, (uint64_t)NO_BCI);
}

void hotspot_end_nmethod(struct hotspot_emitter *emitter, const struct hotspot_nmethod *nmethod)
{
    static const uint64_t empty_tables[] = {NMETHOD_DEPENDENCIES, NMETHOD_HANDLER_TABLE,
                                            NMETHOD_NULL_CHECK_TABLE, NMETHOD_END};
    struct code *code = emitter->code;
    struct runtime_builder *builder = emitter->builder;
    bool has_scopes = nmethod->points.count > 0;
    hotspot_end_code(emitter, nmethod->frame_complete);
    set_header(emitter, nmethod);
    builder_set(builder, emitter->blob.blob, "nmethod %zu", emitter->position);

    uint64_t tables = code_address(code);
    set_offset(emitter, NMETHOD_OOPS, tables);
    set_offset(emitter, NMETHOD_METADATA, tables);
    for (size_t i = 0; has_scopes && i < emitter->function->scope_count; i++)
        bytes_add_word(&code->text, WORD_SIZE, hotspot_method(builder, emitter->position, i));
    set_word(emitter, NMETHOD_SCOPES, code_address(code));
    set_offset(emitter, NMETHOD_PC_DESCS, code_address(code));
    if (has_scopes)
        put_debug_information(emitter, nmethod);
    for (size_t i = 0; i < COUNT_OF(empty_tables); i++)
        set_offset(emitter, empty_tables[i], code_address(code));
    if (has_scopes) {
        set_compiler(emitter);
        put_oop_maps(emitter, nmethod);
        builder_export(builder,
                       arena_format(builder->arena, "%s_scopes", emitter->function->name.text),
                       tables);
    }
    hotspot_end_blob(emitter);
}
