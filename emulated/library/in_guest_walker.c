#include "emulated/library/in_guest_walker.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/engine/address_space.h"
#include "emulated/library/bulk.h"
#include "emulated/library/library.h"
#include "emulated/library/mirror.h"
#include "emulated/library/module_table.h"
#include "emulated/linux/call.h"
#include "support/endian.h"

#include <stdlib.h>

// Its addresses lie above every module that a scenario can place, and below the stacks.
static const uint64_t own_start = 0x7800000000;
/** Within reach of a 32-bit displacement, as an object calls it with no PLT between. */
static const uint64_t runtime_base = 0x78f0000000;
static const uint64_t library_base = 0x7900000000;
static const uint64_t trampoline_page = 0x7a00000000;
static const uint64_t buffer_start = 0x7a10000000;
static const uint64_t mmap_base = 0x7b00000000;
static const uint64_t own_end = 0x7c00000000;

/** Fills the buffer, so that the frames stored before a crash can be told from the rest. */
static const uint64_t not_stored = 0x5ad15ad15ad15ad1;

enum {
    WORD_SIZE = 8,
    STACK_SIZE = 256 << 10,
    /** More than any CPU has. */
    SPILLED_WINDOW_LIMIT = 32,
};

struct in_guest_walker {
    struct image image;
    struct process process;
    struct mirror mirror;
    struct bulk bulk;
    const struct image *guest;
    uint64_t function;
    uint8_t *buffer;
    /** Of the guest's map that is mirrored, or 0. */
    uint64_t map_serial;

    const struct in_guest_walk *walk;
    bool read_has_failed;
    /** How many of the buffer's words are frames, and how many of those are its own. */
    size_t stored_count;
    size_t own_count;
};

static bool is_own(uint64_t address)
{
    return address >= own_start && address < own_end;
}

static uint64_t stored_word(const struct in_guest_walker *walker, size_t index)
{
    return load_word(walker->buffer + index * WORD_SIZE, WORD_SIZE, walker->image.arch->big_endian);
}

static void count_own_frames(struct in_guest_walker *walker)
{
    walker->own_count = 0;
    while (walker->own_count < walker->stored_count &&
           is_own(stored_word(walker, walker->own_count)))
        walker->own_count++;
}

static void count_stored_frames(struct in_guest_walker *walker)
{
    while (walker->stored_count < walker->walk->frame_limit &&
           stored_word(walker, walker->stored_count) != not_stored)
        walker->stored_count++;
    count_own_frames(walker);
}

size_t in_guest_walker_frame_count(const struct in_guest_walker *walker)
{
    return walker->stored_count - walker->own_count;
}

uint64_t in_guest_walker_frame(const struct in_guest_walker *walker, size_t index)
{
    return stored_word(walker, walker->own_count + index);
}

static bool read_guest(void *context, uint64_t address, void *buffer, size_t size)
{
    struct in_guest_walker *walker = context;
    const struct in_guest_walk *walk = walker->walk;
    count_stored_frames(walker);
    walker->read_has_failed =
        !walk->read(walk->context, address, buffer, size, in_guest_walker_frame_count(walker));
    return !walker->read_has_failed;
}

static bool load(struct in_guest_walker *walker, const char *path, uint64_t base,
                 const char *function, struct error *error)
{
    struct library library;
    bool ok = library_open(&library, path, error) &&
              (library.linkage.arch == walker->image.arch ||
               FAIL(error, "%s is not for %s", path, walker->image.arch->name)) &&
              library_load(&library, &walker->image, base, error) &&
              (!function || library_find(&library, function, &walker->function, error));
    library_deinit(&library);
    return ok;
}

/** The trampoline can be read, as unwinders need, but not run: so the return to it ends a walk. */
static bool start(struct in_guest_walker *walker, struct error *error)
{
    const struct arch *arch = walker->image.arch;
    memcpy(
        image_add_region(&walker->image, "[vdso]", trampoline_page, arch->page_size, ACCESS_READ),
        arch->signals->code, arch->signals->code_size);
    struct engine *engine = &walker->process.engine;
    if (!process_init(&walker->process, &walker->image, NULL, error))
        return false;
    walker->buffer = address_space_map(
        engine,
        (struct mapping){buffer_start, buffer_start + (uint64_t)IN_GUEST_FRAME_LIMIT * WORD_SIZE,
                         ACCESS_READ | ACCESS_WRITE, .name = ""});
    walker->mirror = (struct mirror){engine, own_start, own_end, read_guest, .context = walker};
    return (walker->buffer || FAIL(error, "there is no room for its frames")) &&
           mirror_init(&walker->mirror, error) &&
           bulk_init(&walker->bulk, engine, own_start, own_end, error);
}

struct in_guest_walker *in_guest_walker_create(const struct in_guest_walker_source *source,
                                               const struct image *guest, struct error *error)
{
    struct in_guest_walker *walker = allocate(1, sizeof *walker);
    walker->guest = guest;
    walker->image = (struct image){
        .arch = guest->arch,
        .layout = {.stack_end = own_end, .stack_size = STACK_SIZE, .mmap_base = mmap_base},
        .vector_length = guest->vector_length,
    };
    if ((!source->runtime_path || load(walker, source->runtime_path, runtime_base, NULL, error)) &&
        load(walker, source->path, library_base, source->function, error) && start(walker, error))
        return walker;
    in_guest_walker_destroy(walker);
    return NULL;
}

void in_guest_walker_destroy(struct in_guest_walker *walker)
{
    bulk_deinit(&walker->bulk);
    mirror_deinit(&walker->mirror);
    if (walker->process.engine.arch)
        process_deinit(&walker->process);
    image_deinit(&walker->image);
    free(walker);
}

static void reset_segment(const struct engine *engine, const struct module *module,
                          const struct segment *segment)
{
    size_t available = 0;
    uint8_t *bytes = memory_span(engine->guest->map, segment->address, ACCESS_WRITE, &available);
    if (!bytes || available < segment->memory_size)
        return;
    // The runtime's heap is large, and nothing relies on what it holds.
    const struct symbol *heap = module_symbols(module, "truestack_heap", &available);
    uint64_t size = segment->memory_size;
    uint64_t gap = heap ? heap->address - segment->address : size;
    uint64_t gap_size = gap < size && heap->size <= size - gap ? heap->size : 0;
    gap = gap_size ? gap : size;
    memset(bytes, 0, gap);
    memset(bytes + gap + gap_size, 0, size - gap - gap_size);
    memcpy(bytes, module->relocated + segment->file_offset, segment->file_size);
}

/** A crash may leave a lock held or a cache half made, so its variables start again. */
static void reset_variables(struct in_guest_walker *walker)
{
    const struct image *image = &walker->image;
    const struct memory_map *map = walker->process.guest.map;
    for (size_t i = 0; i < image->module_count; i++)
        for (size_t j = 0; j < image->modules[i].segment_count; j++)
            reset_segment(&walker->process.engine, &image->modules[i],
                          &image->modules[i].segments[j]);
    size_t available = 0;
    for (const struct region *region = image->regions; region; region = region->next) {
        uint8_t *bytes = memory_span(map, region->start, ACCESS_WRITE, &available);
        if (bytes && available >= region->size)
            memcpy(bytes, region->bytes, region->size);
    }
    module_table_write(&walker->process.engine, walker->guest, walker->walk->map);
}

static bool has_registered_dwarf(const struct image *image)
{
    for (size_t i = 0; i < image->module_count; i++)
        if (image->modules[i].jit_entry)
            return true;
    return false;
}

static bool see_map(struct in_guest_walker *walker, const struct memory_map *map,
                    struct error *error)
{
    if (walker->map_serial == map->serial)
        return true;
    // __deregister_frame() would read tables that are gone by now.
    if (has_registered_dwarf(walker->guest))
        reset_variables(walker);
    module_table_write(&walker->process.engine, walker->guest, map);
    bool ok = mirror_show(&walker->mirror, map, error);
    walker->map_serial = ok ? map->serial : 0;
    return ok;
}

/** A window's sp is the fp of the next younger one, which is the last register but one. */
static void spill_windows(struct in_guest_walker *walker)
{
    const struct in_guest_walk *walk = walker->walk;
    const struct arch *arch = walker->image.arch;
    uint64_t sp = walk->registers->value[arch->sp_register].low;
    uint64_t window[WINDOW_SIZE];
    for (size_t i = 0; i < SPILLED_WINDOW_LIMIT && walk->read_window(walk->context, sp, window);
         i++) {
        uint64_t save_area = sp + arch->stack_bias;
        sp = window[WINDOW_SIZE - 2];
        for (size_t j = 0; j < WINDOW_SIZE; j++)
            store_word(&window[j], WORD_SIZE, arch->big_endian, window[j]);
        if (!is_own(save_area))
            mirror_write(&walker->mirror, save_area, window, sizeof window);
    }
}

static enum in_guest_end end_of_return(struct in_guest_walker *walker, int32_t result)
{
    if (result < 0)
        return IN_GUEST_GAVE_UP;
    size_t limit = walker->walk->frame_limit;
    walker->stored_count = (size_t)result < limit ? (size_t)result : limit;
    count_own_frames(walker);
    return walker->stored_count == limit ? IN_GUEST_PASSED_FRAME_LIMIT : IN_GUEST_RETURNED;
}

static enum in_guest_end end_of_failure(struct in_guest_walker *walker)
{
    const struct engine *engine = &walker->process.engine;
    uint64_t address = engine->fault.address;
    uint8_t byte = 0;
    // Where nothing is mirrored Unicorn faults before any hook, but the owner must hear of it too.
    if (!walker->read_has_failed && engine->pause == PAUSE_FAULT &&
        engine->fault.kind == FAULT_READ && !is_own(address))
        read_guest(walker, address, &byte, sizeof byte);
    reset_variables(walker);
    return walker->read_has_failed                    ? IN_GUEST_READ_FAILED
           : engine->pause == PAUSE_INSTRUCTION_LIMIT ? IN_GUEST_PASSED_INSTRUCTION_LIMIT
                                                      : IN_GUEST_DIED;
}

enum in_guest_end in_guest_walker_walk(struct in_guest_walker *walker,
                                       const struct in_guest_walk *walk, struct error *error)
{
    const struct arch *arch = walker->image.arch;
    walker->walk = walk;
    walker->read_has_failed = false;
    walker->stored_count = walker->own_count = 0;
    for (size_t i = 0; i < walk->frame_limit; i++)
        store_word(walker->buffer + i * WORD_SIZE, WORD_SIZE, arch->big_endian, not_stored);
    if (!see_map(walker, walk->map, error))
        return IN_GUEST_DIED;
    mirror_forget_writes(&walker->mirror);
    spill_windows(walker);
    struct function_call call = {
        .signal = {GUEST_SIGPROF,
                   walker->function,
                   trampoline_page + arch->signals->nop_size,
                   {"", own_end - STACK_SIZE, own_end},
                   .pc = walk->pc,
                   .npc = walk->npc},
        .registers = walk->registers,
        .arguments = {buffer_start, walk->frame_limit},
        .instruction_limit = walk->instruction_limit,
    };
    uint64_t result = 0;
    bool has_returned = process_call(&walker->process, &call, &result, error);
    count_stored_frames(walker);
    return has_returned ? end_of_return(walker, (int32_t)result) : end_of_failure(walker);
}
