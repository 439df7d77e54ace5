#include "emulated/library/mirror.h"

#include "emulated/engine/address_space.h"

#include <unicorn/unicorn.h>

enum {
    WORD_SIZE = 8,
    ACCESS_SIZE_LIMIT = 16,
};

static void note_write(struct mirror *mirror, uint64_t address, size_t size)
{
    for (uint64_t at = address; at < address + size; at++) {
        uint8_t *mask = map_get(&mirror->written, at / WORD_SIZE);
        if (!mask) {
            mask = arena_allocate(&mirror->masks, 1, 1);
            map_put(&mirror->written, at / WORD_SIZE, mask);
        }
        *mask |= (uint8_t)(1U << at % WORD_SIZE);
    }
}

static bool was_written(const struct mirror *mirror, uint64_t address)
{
    const uint8_t *mask = map_get(&mirror->written, address / WORD_SIZE);
    return mask && (*mask & 1U << address % WORD_SIZE);
}

/** Unicorn calls this before the load, so the bytes put there now are the ones that it gets. */
static void on_read(uc_engine *unicorn, uc_mem_type type, uint64_t address, int size, int64_t value,
                    void *context)
{
    (void)type, (void)value;
    struct mirror *mirror = context;
    struct engine *engine = mirror->engine;
    uint8_t bytes[ACCESS_SIZE_LIMIT];
    if (engine->pause != PAUSE_NONE)
        return;
    if (!mirror->read(mirror->context, address, bytes, (size_t)size)) {
        engine_fail(engine, FAULT_READ, address);
        uc_emu_stop(unicorn);
        return;
    }
    uint8_t *target = NULL;
    size_t available = 0;
    for (size_t i = 0; i < (size_t)size; i++, target++, available--) {
        if (available == 0 &&
            !(target = memory_span(engine->guest->map, address + i, ACCESS_READ, &available)))
            return;
        if (!was_written(mirror, address + i))
            *target = bytes[i];
    }
}

static void on_write(uc_engine *unicorn, uc_mem_type type, uint64_t address, int size,
                     int64_t value, void *context)
{
    (void)unicorn, (void)type, (void)value;
    note_write(context, address, (size_t)size);
}

static bool add_hooks(struct mirror *mirror, int type, uc_cb_hookmem_t callback)
{
    // ISO C has no cast from a function pointer to the `void *` that Unicorn takes.
    void *pointer = NULL;
    memcpy((void *)&pointer, (void *)&callback, sizeof pointer);
    const uint64_t ranges[][2] = {{0, mirror->own_start - 1}, {mirror->own_end, UINT64_MAX}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (uc_hook_add(mirror->engine->unicorn, &mirror->hooks[mirror->hook_count], type, pointer,
                        mirror, ranges[i][0], ranges[i][1]) != UC_ERR_OK)
            return false;
        mirror->hook_count++;
    }
    return true;
}

bool mirror_init(struct mirror *mirror, struct error *error)
{
    return (add_hooks(mirror, UC_HOOK_MEM_READ, on_read) &&
            add_hooks(mirror, UC_HOOK_MEM_WRITE, on_write)) ||
           FAIL_HARNESS(error, "Unicorn refused a hook");
}

void mirror_deinit(struct mirror *mirror)
{
    for (size_t i = 0; i < mirror->hook_count; i++)
        uc_hook_del(mirror->engine->unicorn, mirror->hooks[i]);
    mirror_forget_writes(mirror);
}

bool mirror_show(struct mirror *mirror, const struct memory_map *map, struct error *error)
{
    struct engine *engine = mirror->engine;
    address_space_unmap(engine, 0, mirror->own_start);
    address_space_unmap(engine, mirror->own_end, -engine->arch->page_size);
    for (const struct mapping *other = map->mappings; other < map->mappings + map->count; other++) {
        struct mapping copy = {other->start, other->end, other->access & ~(unsigned)ACCESS_EXECUTE,
                               .name = ""};
        bool is_in_the_way = other->start < mirror->own_end && mirror->own_start < other->end;
        if ((other->access & ACCESS_READ) && (is_in_the_way || !address_space_map(engine, copy)))
            return FAIL(error, "there is no room for it beside the guest's memory at 0x%lx",
                        other->start);
    }
    return true;
}

void mirror_write(struct mirror *mirror, uint64_t address, const void *bytes, size_t size)
{
    if (memory_write(mirror->engine->guest->map, &mirror->engine->guest->journal, address, bytes,
                     size))
        note_write(mirror, address, size);
}

void mirror_forget_writes(struct mirror *mirror)
{
    map_deinit(&mirror->written);
    arena_deinit(&mirror->masks);
    mirror->masks = (struct arena){0};
}
