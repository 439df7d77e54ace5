#include "harness/capture/whole_memory.h"

#include "support/order.h"

#include <stdlib.h>

/** The parts of files that were mapped, in the form of a core's segments. */
struct backings {
    VECTOR(struct core_segment) list;
};

static void add_backing(struct backings *backings, uint64_t start, uint64_t end, unsigned access,
                        struct file_view file, uint64_t offset)
{
    uint64_t left = offset < file.size ? file.size - offset : 0;
    *VECTOR_ADD(&backings->list) =
        (struct core_segment){start, end, access, left ? file.bytes + offset : NULL,
                              left < end - start ? left : end - start};
}

static void add_module(struct backings *backings, const struct module *module)
{
    uint64_t page_size = module->arch->page_size;
    for (size_t i = 0; i < module->segment_count; i++) {
        const struct segment *segment = &module->segments[i];
        uint64_t start = segment->address & -page_size;
        uint64_t end = (segment->address + segment->file_size + page_size - 1) & -page_size;
        if (segment->file_size)
            add_backing(backings, start, end, segment->access,
                        (struct file_view){module->file, module->file_size},
                        segment->file_offset - (segment->address - start));
    }
}

static void add_data_file(struct whole_memory *memory, struct backings *backings,
                          const struct inventory *inventory, const struct mapped_file *mapped)
{
    size_t held = 0;
    struct file_view file = {0};
    struct error ignored;
    core_bytes_at(inventory->core, mapped->start, &held);
    if (held >= mapped->end - mapped->start || inventory_module_at(inventory, mapped->start))
        return;
    if (!inventory_absent_at(inventory, mapped->start) &&
        file_view_open(&file, inventory_locate(inventory, mapped->path), &ignored))
        *VECTOR_ADD(&memory->files) = file;
    add_backing(backings, mapped->start, mapped->end, ACCESS_READ, file, mapped->offset);
}

static int by_start(const void *left, const void *right)
{
    return lowest_first(&((const struct core_segment *)left)->start,
                        &((const struct core_segment *)right)->start);
}

struct edges {
    VECTOR(uint64_t) list;
};

static void add_edges(struct edges *edges, const struct core_segment *segments, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        *VECTOR_ADD(&edges->list) = segments[i].start;
        *VECTOR_ADD(&edges->list) = segments[i].start + segments[i].size;
        *VECTOR_ADD(&edges->list) = segments[i].end;
    }
}

static const uint8_t *bytes_in(const struct core_segment *segment, uint64_t address)
{
    return segment && address - segment->start < segment->size
               ? segment->bytes + (address - segment->start)
               : NULL;
}

/** Adds a range with no edge inside it. `backing` may be NULL. */
static void add_piece(struct whole_memory *memory, const struct core_file *core,
                      const struct core_segment *backing, uint64_t start, uint64_t end)
{
    const struct core_segment *dumped = core_segment_at(core, start);
    const struct core_segment *whole = dumped ? dumped : backing;
    const struct capture_mapping *earlier =
        memory->earlier ? capture_mapping_at(memory->earlier, start) : NULL;
    if (!whole && !earlier)
        return;
    const uint8_t *bytes =
        bytes_in(dumped, start) ? bytes_in(dumped, start) : bytes_in(backing, start);
    unsigned access = earlier && !bytes ? earlier->access
                                        : whole->access & (bytes ? ~0U : ~(unsigned)ACCESS_READ);
    // Above its random bytes, the first stack holds only those strings.
    bool is_private = core->random_address && start >= core->random_address && dumped &&
                      dumped == core_segment_at(core, core->random_address);
    if (bytes)
        *VECTOR_ADD(&memory->runs) = (struct capture_run){start, end, is_private ? NULL : bytes};

    struct capture_mapping *mappings = memory->mappings.items;
    size_t last = memory->mappings.count - 1;
    if (memory->mappings.count && start > (whole ? whole->start : earlier->start) &&
        mappings[last].end == start && mappings[last].access == access)
        mappings[last].end = end;
    else
        *VECTOR_ADD(&memory->mappings) = (struct capture_mapping){start, end, access};
}

static void sweep(struct whole_memory *memory, const struct core_file *core,
                  const struct backings *backings)
{
    struct edges edges = {0};
    *VECTOR_ADD(&edges.list) = core->random_address;
    add_edges(&edges, core->segments.items, core->segments.count);
    add_edges(&edges, backings->list.items, backings->list.count);
    for (size_t i = 0; memory->earlier && i < memory->earlier->mapping_count; i++) {
        *VECTOR_ADD(&edges.list) = memory->earlier->mappings[i].start;
        *VECTOR_ADD(&edges.list) = memory->earlier->mappings[i].end;
    }
    qsort(edges.list.items, edges.list.count, sizeof *edges.list.items, lowest_first);
    const struct core_segment *backing = NULL;
    for (size_t i = 0, next = 0; i + 1 < edges.list.count; i++) {
        uint64_t start = edges.list.items[i];
        uint64_t end = edges.list.items[i + 1];
        while (next < backings->list.count && backings->list.items[next].start <= start)
            backing = &backings->list.items[next++];
        if (start < end)
            add_piece(memory, core, backing && start < backing->end ? backing : NULL, start, end);
    }
    free(edges.list.items);
}

void whole_memory_init(struct whole_memory *memory, const struct inventory *inventory)
{
    struct backings backings = {0};
    for (size_t i = 0; i < inventory->modules.count; i++)
        add_module(&backings, inventory->modules.items[i].loaded);
    for (size_t i = 0; i < inventory->core->files.count; i++)
        add_data_file(memory, &backings, inventory, &inventory->core->files.items[i]);
    if (backings.list.count)
        qsort(backings.list.items, backings.list.count, sizeof *backings.list.items, by_start);
    sweep(memory, inventory->core, &backings);
    free(backings.list.items);
}

void whole_memory_deinit(struct whole_memory *memory)
{
    for (size_t i = 0; i < memory->files.count; i++)
        file_view_close(memory->files.items[i]);
    free(memory->files.items);
    free(memory->mappings.items);
    free(memory->runs.items);
}
