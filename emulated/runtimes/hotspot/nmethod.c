#include "emulated/runtimes/hotspot/nmethod.h"

enum {
    /** A compressed number is in base 64, and ends at the first byte below 192, or at the fifth. */
    COMPRESSED_BASE = 64,
    COMPRESSED_CONTINUES = 192,
    COMPRESSED_SIZE_LIMIT = 5,

    CODE_LOCATION = 0,
    CODE_INT = 1,
    CODE_OOP = 2,
    CODE_LONG = 3,
    CODE_DOUBLE = 4,
    LOCATION_INVALID = 0,
    LOCATION_INT_IN_LONG = 3,
    LOCATION_NARROW_OOP = 9,
    LOCATION_IS_REGISTER = 0x10,
    LOCATION_SHIFT = 5,
    HALVES_PER_WORD = 2,
    OOP_MAP_KIND_BITS = 2,
    OOP_MAP_NARROW = 1,

    /** The first byte of the scopes, so that no scope has the offset 0, which means none. */
    SCOPES_FILLER = 0xff,
    LEVEL_C1 = 3,
    LEVEL_C2 = 4,
    STATE_NOT_ENTRANT = 2,
    /** Of zeroes, in front of the tables that have left the blob. */
    RELOCATIONS_SIZE = 16,
    DEPENDENCIES_SIZE = 8,
};

/** Offsets from the start of the scopes. */
struct scope_offsets {
    uint64_t start;
    /** How many of the table of oops have been referred to. */
    uint32_t oop_count;
    uint32_t locals[INLINED_LIMIT + 1];
    /** Each scope at the call that it inlines: without its locals, and with them. */
    uint32_t parents[2][INLINED_LIMIT + 1];
};

static void put_compressed(const struct hotspot_emitter *emitter, uint32_t value)
{
    uint32_t excluded = hotspot_avoids_zeros(emitter->state->jdk);
    for (int i = 1; i < COMPRESSED_SIZE_LIMIT && value >= COMPRESSED_CONTINUES - excluded; i++) {
        value -= COMPRESSED_CONTINUES - excluded;
        bytes_add_word(&emitter->code->text, 1, COMPRESSED_CONTINUES + value % COMPRESSED_BASE);
        value /= COMPRESSED_BASE;
    }
    bytes_add_word(&emitter->code->text, 1, value + excluded);
}

static void put_signed_half(const struct hotspot_emitter *emitter, uint32_t half)
{
    put_compressed(emitter, half << 1 ^ (half >> 31 ? UINT32_MAX : 0));
}

static void put_reversed_half(const struct hotspot_emitter *emitter, uint32_t half)
{
    uint32_t reversed = 0;
    for (int i = 0; i < 32; i++)
        reversed |= (half >> i & 1) << (31 - i);
    put_compressed(emitter, reversed);
}

static bool is_in_oop_table(const struct local *local, const struct value_location *home)
{
    return local->type == LOCAL_REFERENCE && !local->is_dead && home->base == NOWHERE &&
           local->value;
}

static void put_constant(const struct hotspot_emitter *emitter, const struct local *local,
                         struct scope_offsets *offsets)
{
    uint32_t low = (uint32_t)local->value;
    uint32_t high = (uint32_t)(local->value >> 32);
    switch (local->type) {
    case LOCAL_REFERENCE:
        put_compressed(emitter, CODE_OOP);
        put_compressed(emitter, local->value ? ++offsets->oop_count : 0);
        break;
    case LOCAL_LONG:
        put_compressed(emitter, CODE_LONG);
        put_signed_half(emitter, low);
        put_signed_half(emitter, high);
        break;
    case LOCAL_DOUBLE:
        put_compressed(emitter, CODE_DOUBLE);
        put_reversed_half(emitter, high);
        put_reversed_half(emitter, low);
        break;
    default:
        put_compressed(emitter, CODE_INT);
        put_signed_half(emitter, low);
    }
}

/** Registers, and the stack from the sp up, are both counted in halves of a word. */
static uint32_t half_of(const struct hotspot_emitter *emitter, const struct local *local,
                        const struct value_location *home)
{
    const struct hotspot_port *port = emitter->port;
    for (size_t i = 0; home->base == IN_REGISTER && i < port->local_register_count; i++)
        if (port->local_registers[i] == home->reg)
            return port->local_encodings[i] * HALVES_PER_WORD;
    bool is_half =
        local_type_mask(local->type) == UINT32_MAX || hotspot_is_narrow(emitter->function, local);
    return (uint32_t)home->offset / INT_SIZE + (port->arch->big_endian && is_half);
}

static uint32_t location_of(const struct hotspot_emitter *emitter, const struct local *local,
                            const struct value_location *home)
{
    static const uint32_t types[LOCAL_TYPE_COUNT] = {[LOCAL_INT] = 1,
                                                     [LOCAL_FLOAT] = 1,
                                                     [LOCAL_REFERENCE] = 2,
                                                     [LOCAL_LONG] = 4,
                                                     [LOCAL_DOUBLE] = 6};
    if (local->is_dead)
        return LOCATION_INVALID;
    uint32_t type = types[local->type];
    if (hotspot_is_narrow(emitter->function, local))
        type = LOCATION_NARROW_OOP;
    else if (local->type == LOCAL_INT && home->base == IN_REGISTER)
        type = LOCATION_INT_IN_LONG;
    return half_of(emitter, local, home) << LOCATION_SHIFT | type |
           (home->base == IN_REGISTER ? LOCATION_IS_REGISTER : 0U);
}

static void put_locals(const struct hotspot_emitter *emitter, size_t index,
                       struct scope_offsets *offsets)
{
    const struct scope *scope = &emitter->function->scopes[index];
    put_compressed(emitter, scope->slot_count);
    for (size_t i = 0; i < scope->local_count; i++) {
        const struct local *local = &scope->locals[i];
        const struct value_location *home = &emitter->homes[index][i];
        if (local_type_is_wide(local->type)) {
            // The first of its two slots is a constant 0, or is as dead as the second.
            put_compressed(emitter, local->is_dead ? CODE_LOCATION : CODE_INT);
            put_compressed(emitter, 0);
        }
        if (!local->is_dead && home->base == NOWHERE) {
            put_constant(emitter, local, offsets);
        } else {
            put_compressed(emitter, CODE_LOCATION);
            put_compressed(emitter, location_of(emitter, local, home));
        }
    }
}

static uint32_t put_scope(const struct hotspot_emitter *emitter,
                          const struct scope_offsets *offsets, size_t index, int32_t bci,
                          bool with_locals)
{
    uint32_t offset = (uint32_t)(code_address(emitter->code) - offsets->start);
    put_compressed(emitter, index ? offsets->parents[with_locals][index - 1] : 0);
    put_compressed(emitter, (uint32_t)index + 1);
    put_compressed(emitter, (uint32_t)(bci + 1));
    put_compressed(emitter, with_locals ? offsets->locals[index] : 0);
    put_compressed(emitter, 0); // No expressions.
    put_compressed(emitter, 0); // No monitors.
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
            put_locals(emitter, i, offsets);
        }
        for (int with = 0; with < 2 && i + 1 < function->scope_count; with++)
            offsets->parents[with][i] =
                put_scope(emitter, offsets, i, (int32_t)function->scopes[i].bci, with);
    }
}

static void set_pc_desc(struct code *code, uint64_t desc, uint64_t pc, uint32_t scope,
                        uint32_t flags)
{
    hotspot_set(code, desc + PC_DESC_PC, INT_SIZE, pc);
    hotspot_set(code, desc + PC_DESC_SCOPE, INT_SIZE, scope);
    hotspot_set(code, desc + PC_DESC_FLAGS, INT_SIZE, flags);
}

static void set_offset(const struct hotspot_emitter *emitter, enum hotspot_field_id field,
                       uint64_t address)
{
    hotspot_set_place(emitter, field, address, emitter->blob.blob);
}

/** Returns the offset of each point's innermost scope. Fields count from `base`, here and below. */
static const uint32_t *put_scopes(const struct hotspot_emitter *emitter,
                                  const struct hotspot_nmethod *nmethod, uint64_t base)
{
    const struct hotspot_point *points = nmethod->points.items;
    size_t count = nmethod->points.count;
    uint32_t *scopes = arena_allocate(emitter->builder->arena, count, sizeof *scopes);
    struct scope_offsets offsets = {0};
    hotspot_set_place(emitter, NMETHOD_SCOPES, code_address(emitter->code), base);
    if (count)
        put_shared_scopes(emitter, &offsets);
    for (size_t i = 0; i < count; i++)
        scopes[i] = put_scope(emitter, &offsets, points[i].depth - 1, points[i].bci,
                              points[i].is_safepoint);
    hotspot_align(emitter->code, WORD_SIZE);
    return scopes;
}

/** The PcDescs lie between two that no pc is outside of. */
static uint64_t reserve_pc_descs(const struct hotspot_emitter *emitter, size_t count, uint64_t base)
{
    uint64_t first = hotspot_reserve(emitter->code, count ? (count + 2) * PC_DESC_SIZE : 0);
    hotspot_set_place(emitter, NMETHOD_PC_DESCS, first, base);
    if (count) {
        set_pc_desc(emitter->code, first, UINT64_MAX, 0, 0);
        set_pc_desc(emitter->code, first + (count + 1) * PC_DESC_SIZE, INT32_MAX, 0, 0);
    }
    return first + PC_DESC_SIZE;
}

static void set_empty_tables(const struct hotspot_emitter *emitter, uint64_t base)
{
    static const enum hotspot_field_id tables[] = {NMETHOD_DEPENDENCIES, NMETHOD_HANDLER_TABLE,
                                                   NMETHOD_NULL_CHECK_TABLE, NMETHOD_END};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        hotspot_set_place(emitter, tables[i], code_address(emitter->code), base);
}

static void put_debug_information(const struct hotspot_emitter *emitter,
                                  const struct hotspot_nmethod *nmethod)
{
    struct code *code = emitter->code;
    const struct hotspot_point *points = nmethod->points.items;
    size_t count = nmethod->points.count;
    const uint32_t *scopes;
    uint64_t descs;
    if (hotspot_has_separate_tables(emitter->state->jdk)) {
        uint64_t base = hotspot_reserve(code, DEPENDENCIES_SIZE);
        set_empty_tables(emitter, base);
        descs = reserve_pc_descs(emitter, count, base);
        scopes = put_scopes(emitter, nmethod, base);
        hotspot_set_field(emitter, NMETHOD_IMMUTABLE_DATA, base);
        hotspot_set_field(emitter, NMETHOD_IMMUTABLE_SIZE, code_address(code) - base);
    } else {
        scopes = put_scopes(emitter, nmethod, emitter->blob.blob);
        descs = reserve_pc_descs(emitter, count, emitter->blob.blob);
        set_empty_tables(emitter, emitter->blob.blob);
    }
    for (size_t i = 0; i < count; i++)
        set_pc_desc(code, descs + i * PC_DESC_SIZE, points[i].pc - emitter->blob.code_begin,
                    scopes[i], points[i].flags);
}

static void put_oops(const struct hotspot_emitter *emitter, size_t scope_count)
{
    set_offset(emitter, NMETHOD_OOPS, code_address(emitter->code));
    for (size_t index = 0; index < scope_count; index++) {
        const struct scope *scope = &emitter->function->scopes[index];
        for (size_t i = 0; i < scope->local_count; i++)
            if (is_in_oop_table(&scope->locals[i], &emitter->homes[index][i]))
                bytes_add_word(&emitter->code->text, WORD_SIZE, scope->locals[i].value);
    }
}

static void put_metadata(const struct hotspot_emitter *emitter, size_t scope_count)
{
    struct code *code = emitter->code;
    bool is_separate = hotspot_has_separate_tables(emitter->state->jdk);
    uint64_t base = hotspot_reserve(code, is_separate ? RELOCATIONS_SIZE : 0);
    set_offset(emitter, NMETHOD_METADATA, code_address(code));
    for (size_t i = 0; i < scope_count; i++)
        bytes_add_word(&code->text, WORD_SIZE,
                       hotspot_method(emitter->builder, emitter->position, i));
    hotspot_set_field(emitter, BLOB_MUTABLE_DATA, base);
    hotspot_set_field(emitter, BLOB_RELOCATION_SIZE, RELOCATIONS_SIZE);
    hotspot_set_field(emitter, BLOB_MUTABLE_SIZE, code_address(code) - base);
}

/** It lists the references among the locals of the first `scope_count` scopes. */
static void put_oop_map(const struct hotspot_emitter *emitter, size_t scope_count)
{
    uint64_t map = hotspot_reserve(emitter->code, emitter->state->jdk->types[TYPE_OOP_MAP].size);
    uint32_t count = 0;
    for (size_t index = 0; index < scope_count; index++) {
        const struct scope *scope = &emitter->function->scopes[index];
        for (size_t i = 0; i < scope->local_count; i++) {
            const struct local *local = &scope->locals[i];
            const struct value_location *home = &emitter->homes[index][i];
            if (local->type != LOCAL_REFERENCE || home->base == NOWHERE)
                continue;
            uint32_t where = half_of(emitter, local, home) +
                             (home->base == IN_REGISTER ? 0U : FIRST_STACK_REGISTER);
            put_compressed(emitter,
                           where << OOP_MAP_KIND_BITS |
                               (hotspot_is_narrow(emitter->function, local) ? OOP_MAP_NARROW : 0U));
            count++;
        }
    }
    hotspot_set(emitter->code, map + OOP_MAP_COUNT, INT_SIZE, count);
}

/** No local moves, so the safepoints share one map. */
static void put_oop_maps(const struct hotspot_emitter *emitter, const uint64_t *safepoints,
                         size_t count, size_t scope_count)
{
    struct code *code = emitter->code;
    if (!count)
        return;
    uint64_t maps = hotspot_reserve(code, OOP_MAPS_SIZE);
    for (size_t i = 0; i < count; i++)
        hotspot_set(code, hotspot_reserve(code, OOP_MAP_PAIR_SIZE) + OOP_MAP_PAIR_PC, INT_SIZE,
                    safepoints[i] - emitter->blob.code_begin);
    put_oop_map(emitter, scope_count);
    hotspot_set(code, maps + OOP_MAPS_COUNT, INT_SIZE, count);
    hotspot_set(code, maps + OOP_MAPS_BYTES, INT_SIZE, hotspot_align(code, WORD_SIZE) - maps);
    hotspot_set_field(emitter, BLOB_OOP_MAPS, maps);
}

static void put_methods_oop_maps(const struct hotspot_emitter *emitter,
                                 const struct hotspot_nmethod *nmethod)
{
    uint64_t *safepoints =
        arena_allocate(emitter->builder->arena, nmethod->points.count, sizeof *safepoints);
    size_t count = 0;
    for (size_t i = 0; i < nmethod->points.count; i++)
        if (nmethod->points.items[i].is_safepoint)
            safepoints[count++] = nmethod->points.items[i].pc;
    put_oop_maps(emitter, safepoints, count, emitter->function->scope_count);
}

static void set_compiler(const struct hotspot_emitter *emitter)
{
    const struct function *function = emitter->function;
    hotspot_set_field(emitter, NMETHOD_LEVEL,
                      function->options[HOTSPOT_IS_C1] ? LEVEL_C1 : LEVEL_C2);
    if (hotspot_shape_of(function) == HOTSPOT_DEOPTIMISED)
        hotspot_set_field(emitter, NMETHOD_STATE, STATE_NOT_ENTRANT);
    if (function->options[HOTSPOT_IS_OSR]) {
        hotspot_set_field(emitter, NMETHOD_ENTRY_BCI, function->scopes->bci);
        hotspot_set_field(emitter, NMETHOD_OSR_ENTRY, emitter->blob.code_begin);
    }
}

static void set_header(const struct hotspot_emitter *emitter, const struct hotspot_nmethod *nmethod)
{
    const struct hotspot_routine *blob = &emitter->blob;
    hotspot_set_field(emitter, NMETHOD_METHOD,
                      hotspot_method(emitter->builder, emitter->position, 0));
    hotspot_set_place(emitter, NMETHOD_ENTRY, blob->code_begin, blob->code_begin);
    hotspot_set_place(emitter, NMETHOD_VERIFIED_ENTRY, blob->code_begin, blob->code_begin);
    set_offset(emitter, NMETHOD_DEOPT_HANDLER, nmethod->deopt_handler);
    set_offset(emitter, NMETHOD_HANDLE_DEOPT_HANDLER, nmethod->handle_deopt_handler);
    set_offset(emitter, NMETHOD_CONSTANTS, blob->code_begin);
    set_offset(emitter, NMETHOD_STUBS,
               nmethod->stubs ? nmethod->stubs : code_address(emitter->code));
    if (nmethod->exception_handler)
        set_offset(emitter, NMETHOD_EXCEPTION_HANDLER, nmethod->exception_handler);
    hotspot_set_field(emitter, NMETHOD_ORIGINAL_PC, nmethod->original_pc_offset);
    hotspot_set_field(emitter, NMETHOD_COMPILE_ID, blob->compile_id);
    hotspot_set_field(emitter, NMETHOD_ENTRY_BCI, (uint64_t)NO_BCI);
}

void hotspot_end_nmethod(struct hotspot_emitter *emitter, const struct hotspot_nmethod *nmethod)
{
    struct runtime_builder *builder = emitter->builder;
    size_t scope_count = nmethod->points.count ? emitter->function->scope_count : 0;
    hotspot_end_code(emitter, nmethod->frame_complete);
    set_header(emitter, nmethod);
    builder_set(builder, emitter->blob.blob, "nmethod %zu", emitter->position);

    uint64_t tables = code_address(emitter->code);
    put_oops(emitter, scope_count);
    put_metadata(emitter, scope_count);
    put_debug_information(emitter, nmethod);
    if (scope_count) {
        set_compiler(emitter);
        put_methods_oop_maps(emitter, nmethod);
        builder_export(builder,
                       arena_format(builder->arena, "%s_scopes", emitter->function->name.text),
                       tables);
    }
    hotspot_end_blob(emitter);
}

void hotspot_end_stub(struct hotspot_emitter *emitter, uint64_t frame_complete,
                      const uint64_t *safepoints, size_t count)
{
    hotspot_end_code(emitter, frame_complete);
    put_oop_maps(emitter, safepoints, count, 0);
    hotspot_end_blob(emitter);
}
