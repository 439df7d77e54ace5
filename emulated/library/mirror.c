#include "emulated/library/mirror.h"

#include "emulated/engine/address_space.h"

#include <stdlib.h>
#include <unicorn/unicorn.h>

enum {
    WORD_SIZE = 8,
    READ_SIZE_LIMIT = 256,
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

static bool was_all_written(const struct mirror *mirror, uint64_t address, size_t size)
{
    for (uint64_t at = address; at < address + size; at++)
        if (!was_written(mirror, at))
            return false;
    return true;
}

/** Brings bytes over, but for those that this engine has written. */
static bool fetch(struct mirror *mirror, uint64_t address, size_t size, bool is_probe)
{
    uint8_t bytes[READ_SIZE_LIMIT];
    if (mirror->written.count && was_all_written(mirror, address, size))
        return true;
    if (!mirror->read(mirror->context, address, bytes, size, is_probe))
        return false;
    uint8_t *target = NULL;
    size_t available = 0;
    for (size_t i = 0; i < size; i++, target++, available--) {
        if (available == 0 && !(target = memory_span(mirror->engine->guest->map, address + i,
                                                     ACCESS_READ, &available)))
            break;
        if (!mirror->written.count || !was_written(mirror, address + i))
            *target = bytes[i];
    }
    return true;
}

static bool is_own(const struct pager *pager, uint64_t address, size_t size)
{
    (void)size;
    const struct mirror *mirror = (const struct mirror *)pager;
    return address >= mirror->own_start && address < mirror->own_end;
}

static bool is_code(const struct mirror *mirror, uint64_t address)
{
    const struct mapping *mapping = memory_find(mirror->engine->guest->map, address);
    return mapping && (mapping->access & ACCESS_EXECUTE);
}

static bool supply(struct pager *pager, uint64_t address, size_t size)
{
    if (is_code((struct mirror *)pager, address))
        return true;
    for (size_t done = 0, count = 0; done < size && !is_own(pager, address, size); done += count) {
        count = size - done < READ_SIZE_LIMIT ? size - done : READ_SIZE_LIMIT;
        if (!fetch((struct mirror *)pager, address + done, count, true))
            return false;
    }
    return true;
}

/** Unicorn calls this before the load, so the bytes put there now are the ones that it gets. */
static void on_read(uc_engine *unicorn, uc_mem_type type, uint64_t address, int size, int64_t value,
                    void *context)
{
    (void)type, (void)value;
    struct mirror *mirror = context;
    if (mirror->engine->pause == PAUSE_NONE && !fetch(mirror, address, (size_t)size, false)) {
        engine_fail(mirror->engine, FAULT_READ, address);
        uc_emu_stop(unicorn);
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
    mirror->pager = (struct pager){.supply = supply, .is_constant = is_own};
    // Later maps inherit it.
    ((struct memory_map *)mirror->engine->guest->map)->pager = &mirror->pager;
    return (add_hooks(mirror, UC_HOOK_MEM_READ, on_read) &&
            add_hooks(mirror, UC_HOOK_MEM_WRITE, on_write)) ||
           FAIL_HARNESS(error, "Unicorn refused a hook");
}

void mirror_deinit(struct mirror *mirror)
{
    for (size_t i = 0; i < mirror->hook_count; i++)
        uc_hook_del(mirror->engine->unicorn, mirror->hooks[i]);
    mirror_forget_writes(mirror);
    free(mirror->shown.items);
}

static bool has_same(const struct mapping *other, const struct mapping *shown)
{
    return other && other->start == shown->start && other->end == shown->end &&
           other->access == shown->access;
}

static bool add_mapping(struct mirror *mirror, const struct mapping *other)
{
    if (other->start < mirror->own_end && mirror->own_start < other->end)
        return !(other->access & ACCESS_READ);
    struct mapping copy = {other->start, other->end, other->access & ~(unsigned)ACCESS_EXECUTE,
                           .name = ""};
    if (mirror->runs_modules && other->module)
        copy.access = other->access;
    uint8_t *bytes = copy.access ? address_space_map(mirror->engine, copy) : NULL;
    if (copy.access ? !bytes : !address_space_reserve(mirror->engine, copy.start, copy.end))
        return false;
    if (copy.access & ACCESS_EXECUTE)
        memcpy(bytes, other->bytes, copy.end - copy.start);
    *VECTOR_ADD(&mirror->shown) = *other;
    return true;
}

/** Mapping is slow, so those that have not changed stay. */
bool mirror_show(struct mirror *mirror, const struct memory_map *map, struct error *error)
{
    mapping_list *shown = &mirror->shown;
    size_t kept = 0;
    for (size_t i = 0; i < shown->count; i++) {
        struct mapping old = shown->items[i];
        if (has_same(memory_find(map, old.start), &old))
            shown->items[kept++] = old;
        else
            address_space_unmap(mirror->engine, old.start, old.end);
    }
    shown->count = kept;
    for (const struct mapping *other = map->mappings; other < map->mappings + map->count; other++) {
        bool is_shown = !is_own(&mirror->pager, other->start, 0) &&
                        memory_find(mirror->engine->guest->map, other->start);
        if (!is_shown && !add_mapping(mirror, other))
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
