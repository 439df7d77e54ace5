#include "emulated/runtimes/hotspot/live/methods.h"

#include "support/random.h"

enum {
    ACCESS_FLAG_NATIVE = 0x100,
    LEVEL_OF_C2 = 4,
    INLINING_LIMIT = 128,
    /** From here on, compressed numbers avoid the byte 0. */
    FIRST_VERSION_WITHOUT_ZEROS = 20,
    /** A lower byte is the last of its number. */
    CONTINUING_BYTE = 192,
    COMPRESSED_SIZE_LIMIT = 5,
};

void method_cache_deinit(struct method_cache *cache)
{
    map_deinit(&cache->names);
    map_deinit(&cache->interpreted);
    map_deinit(&cache->calls);
}

static size_t read_symbol(const struct vm *vm, uint64_t symbol, char *text)
{
    size_t length = vm_read(vm, symbol + vm->at.symbol_length, sizeof(uint16_t));
    return memory_read(vm->guest->map, symbol + vm->at.symbol_body, text, length) ? length : 0;
}

const char *method_name(struct method_cache *cache, uint64_t method)
{
    const struct vm *vm = cache->vm;
    uint64_t constant_part = vm_word(vm, method + vm->at.method_constant_part);
    uint64_t pool = vm_word(vm, constant_part + vm->at.constant_part_pool);
    uint64_t index = vm_read(vm, constant_part + vm->at.constant_part_name, sizeof(uint16_t));
    uint64_t own = vm_word(vm, pool + vm->at.pool_size + index * sizeof(uint64_t));
    uint64_t holder = vm_word(vm, vm_word(vm, pool + vm->at.pool_holder) + vm->at.class_name);
    uint64_t key = mix_bits(holder) ^ own;
    const char *name = map_get(&cache->names, key);
    if (name)
        return name;
    static char text[2 * (UINT16_MAX + 1)];
    size_t length = read_symbol(vm, holder, text);
    for (size_t i = 0; i < length; i++)
        text[i] = (char)(text[i] == '/' ? '.' : text[i]);
    text[length++] = '.';
    length += read_symbol(vm, own, text + length);
    name = arena_format(cache->arena, "%.*s", (int)length, text);
    map_put(&cache->names, key, (void *)name);
    return name;
}

static const struct source_note *new_note(struct arena *arena, struct source_note note,
                                          struct code_position position)
{
    position.frames =
        arena_copy(arena, position.frames, position.frame_count * sizeof *position.frames);
    note.positions = arena_copy(arena, &position, sizeof position);
    note.position_count = 1;
    return arena_copy(arena, &note, sizeof note);
}

static struct method_notes *new_method(struct method_cache *cache, uint64_t method,
                                       enum frame_kind kind, const char *compiler)
{
    const struct vm *vm = cache->vm;
    struct method_notes *notes = arena_allocate(cache->arena, 1, sizeof *notes);
    bool is_native = vm_read(vm, method + vm->at.method_flags, 2) & ACCESS_FLAG_NATIVE;
    uint64_t constant_part = vm_word(vm, method + vm->at.method_constant_part);
    notes->name = method_name(cache, method);
    notes->bytecodes = constant_part + vm->at.constant_part_size;
    notes->bytecode_count =
        (uint32_t)vm_read(vm, constant_part + vm->at.constant_part_code_size, sizeof(uint16_t));
    const struct source_note note = {is_native ? KIND_NATIVE_METHOD : kind,
                                     is_native ? NULL : compiler, .details = notes};
    struct code_position position = {.frames = &(struct logical_frame){notes->name, .bci = NO_BCI},
                                     .frame_count = 1,
                                     .knows_only_method = true};
    notes->in_body = new_note(cache->arena, note, position);
    position.is_incomplete = true;
    notes->at_edge = new_note(cache->arena, note, position);
    return notes;
}

const struct method_notes *interpreted_method(struct method_cache *cache, uint64_t method)
{
    // Another method may take the place of one whose class was unloaded.
    struct method_notes *notes = map_get(&cache->interpreted, method);
    if (notes && notes->name == method_name(cache, method))
        return notes;
    notes = new_method(cache, method, KIND_INTERPRETED, NULL);
    map_put(&cache->interpreted, method, notes);
    return notes;
}

const struct method_notes *compiled_method(struct method_cache *cache, uint64_t nmethod)
{
    const struct vm *vm = cache->vm;
    bool is_c2 = vm_read(vm, nmethod + vm->at.nmethod_level, 1) == LEVEL_OF_C2;
    struct method_notes *notes = new_method(cache, vm_word(vm, nmethod + vm->at.nmethod_method),
                                            KIND_COMPILED, is_c2 ? "c2" : "c1");
    notes->nmethod = nmethod;
    return notes;
}

static uint64_t call_key(const struct method_notes *method, uint64_t place)
{
    return mix_bits((uintptr_t)method) + place;
}

static const struct source_note *keep_call(struct method_cache *cache,
                                           const struct method_notes *method, uint64_t place,
                                           const struct logical_frame *frames, size_t count)
{
    const struct source_note *note =
        count ? new_note(cache->arena, *method->in_body,
                         (struct code_position){.frames = frames, .frame_count = count})
              : method->in_body;
    map_put(&cache->calls, call_key(method, place), (void *)note);
    return note;
}

const struct source_note *note_at_bytecode(struct method_cache *cache,
                                           const struct method_notes *method, uint32_t bci)
{
    const struct source_note *note = map_get(&cache->calls, call_key(method, bci));
    return note ? note
                : keep_call(cache, method, bci,
                            &(struct logical_frame){method->name, .bci = (int32_t)bci}, 1);
}

static uint32_t read_compressed(const struct vm *vm, uint64_t *cursor)
{
    uint32_t excluded = vm->version >= FIRST_VERSION_WITHOUT_ZEROS;
    uint32_t sum = 0;
    for (unsigned i = 0; i < COMPRESSED_SIZE_LIMIT; i++) {
        uint32_t byte = (uint32_t)vm_read(vm, (*cursor)++, 1);
        sum += (byte - excluded) << 6 * i;
        if (byte < CONTINUING_BYTE)
            break;
    }
    return sum;
}

struct scope_tables {
    uint64_t descs;
    uint64_t descs_end;
    uint64_t scopes;
    uint64_t metadata;
};

static uint64_t part_of(const struct vm *vm, uint64_t base, uint64_t offset_address)
{
    return base + (uint64_t)vm_int(vm, offset_address);
}

static struct scope_tables tables_of(const struct vm *vm, uint64_t nmethod)
{
    const struct vm_layout *at = &vm->at;
    if (!at->nmethod_immutable_data)
        return (struct scope_tables){part_of(vm, nmethod, nmethod + at->nmethod_descs),
                                     part_of(vm, nmethod, nmethod + at->nmethod_dependencies),
                                     vm_word(vm, nmethod + at->nmethod_scopes),
                                     part_of(vm, nmethod, nmethod + at->nmethod_metadata)};
    uint64_t data = vm_word(vm, nmethod + at->nmethod_immutable_data);
    uint64_t scopes = part_of(vm, data, nmethod + at->nmethod_scopes_offset);
    return (struct scope_tables){part_of(vm, data, nmethod + at->nmethod_descs), scopes, scopes,
                                 part_of(vm, vm_word(vm, nmethod + at->blob_mutable_data),
                                         nmethod + at->blob_relocation_size)};
}

const struct source_note *note_at_call(struct method_cache *cache,
                                       const struct method_notes *method, uint64_t offset)
{
    const struct source_note *note = map_get(&cache->calls, call_key(method, offset));
    if (note || method->in_body->kind != KIND_COMPILED)
        return note ? note : method->in_body;
    const struct vm *vm = cache->vm;
    struct scope_tables tables = tables_of(vm, method->nmethod);
    uint64_t scope = 0;
    for (uint64_t desc = tables.descs; desc < tables.descs_end && !scope; desc += vm->at.desc_size)
        if ((uint64_t)vm_int(vm, desc + vm->at.desc_pc) == offset)
            scope = (uint32_t)vm_int(vm, desc + vm->at.desc_scope);
    struct logical_frame frames[INLINING_LIMIT];
    size_t count = 0;
    while (scope && count < INLINING_LIMIT) {
        uint64_t cursor = tables.scopes + scope;
        scope = read_compressed(vm, &cursor);
        uint64_t slot = tables.metadata + (read_compressed(vm, &cursor) - 1) * sizeof(uint64_t);
        frames[count++] = (struct logical_frame){method_name(cache, vm_word(vm, slot)),
                                                 .bci = (int32_t)read_compressed(vm, &cursor) - 1};
    }
    return keep_call(cache, method, offset, frames, count);
}
