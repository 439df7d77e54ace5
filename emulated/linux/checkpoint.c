#include "emulated/linux/checkpoint.h"

#include "emulated/engine/address_space.h"
#include "emulated/linux/signals.h"

static uint64_t file_mark(const struct process *process, size_t number)
{
    const struct open_file *file = descriptor_file(&process->descriptors, number);
    return file ? file->serial + 1 : 0;
}

void checkpoint_init(struct checkpoint *checkpoint, const struct process *process, uint64_t start,
                     uint64_t end)
{
    const struct memory_map *map = process->guest.map;
    struct arena *arena = &checkpoint->arena;
    *checkpoint = (struct checkpoint){.start = start,
                                      .end = end,
                                      .blocked = process->task->signals.blocked,
                                      .file_count = process->descriptors.slots.count};
    checkpoint->process = arena_copy(arena, process, sizeof *process);
    checkpoint->mappings = arena_allocate(arena, map->count, sizeof *checkpoint->mappings);
    for (size_t i = 0; i < map->count; i++) {
        struct mapping part = mapping_part(map->mappings[i], start, end);
        if (part.access & ACCESS_WRITE)
            part.bytes = arena_copy(arena, part.bytes, part.end - part.start);
        if (part.end)
            checkpoint->mappings[checkpoint->mapping_count++] = part;
    }
    checkpoint->files = arena_allocate(arena, checkpoint->file_count, sizeof *checkpoint->files);
    for (size_t i = 0; i < checkpoint->file_count; i++)
        checkpoint->files[i] = file_mark(process, i);
}

void checkpoint_deinit(struct checkpoint *checkpoint)
{
    arena_deinit(&checkpoint->arena);
}

static bool restore_mapping(struct engine *engine, const struct mapping *kept)
{
    const struct mapping *now = memory_find(engine->guest->map, kept->start);
    if (!now || now->end < kept->end || now->access != kept->access ||
        now->allocation != kept->allocation)
        return false;
    if (!(kept->access & ACCESS_WRITE))
        return true;
    uint8_t *bytes = now->bytes + (kept->start - now->start);
    size_t size = kept->end - kept->start;
    // On SPARC the PLT is among the data, and translating code again is slow.
    if ((kept->access & ACCESS_EXECUTE) && memcmp(bytes, kept->bytes, size) != 0)
        engine_forget_code(engine, kept->start, kept->end);
    memcpy(bytes, kept->bytes, size);
    return true;
}

static bool restore_memory(const struct checkpoint *checkpoint, struct engine *engine)
{
    uint64_t done = checkpoint->start;
    for (size_t i = 0; i < checkpoint->mapping_count; i++) {
        const struct mapping *kept = &checkpoint->mappings[i];
        if (!address_space_unmap(engine, done, kept->start) || !restore_mapping(engine, kept))
            return false;
        done = kept->end;
    }
    return address_space_unmap(engine, done, checkpoint->end);
}

static bool restore_descriptors(const struct checkpoint *checkpoint, struct process *process)
{
    for (size_t i = 0; i < process->descriptors.slots.count; i++) {
        uint64_t mark = i < checkpoint->file_count ? checkpoint->files[i] : 0;
        if (!mark)
            descriptor_close(&process->descriptors, i);
        else if (file_mark(process, i) != mark)
            return false;
    }
    process->descriptors.last_words[0] = '\0';
    return true;
}

bool checkpoint_restore(const struct checkpoint *checkpoint, struct process *process)
{
    const struct process *kept = checkpoint->process;
    if (process->guest.thread_count > 1 || !restore_memory(checkpoint, &process->engine) ||
        !restore_descriptors(checkpoint, process))
        return false;
    process->heap_break = kept->heap_break;
    process->heap_end = kept->heap_end;
    memcpy(process->actions, kept->actions, sizeof process->actions);
    process->task->signals.blocked = checkpoint->blocked;
    signals_discard(process, UINT64_MAX);
    return true;
}
