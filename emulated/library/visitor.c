#include "emulated/library/visitor.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/library/bulk.h"
#include "emulated/library/library.h"
#include "emulated/library/mirror.h"
#include "emulated/library/module_table.h"
#include "emulated/linux/call.h"
#include "emulated/machine/address_space.h"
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

struct visitor {
    struct image image;
    struct process process;
    struct mirror mirror;
    struct bulk bulk;
    const struct image *guest;
    uint64_t function;
    uint8_t *buffer;
    /** Of the guest's map that is mirrored, or 0. */
    uint64_t map_serial;

    const struct visit *visit;
    bool read_has_failed;
    /** How many of the buffer's words are frames, and how many of those are its own. */
    size_t stored_count;
    size_t own_count;
};

static bool is_own(uint64_t address)
{
    return address >= own_start && address < own_end;
}

static uint64_t stored_word(const struct visitor *visitor, size_t index)
{
    return load_word(visitor->buffer + index * WORD_SIZE, WORD_SIZE,
                     visitor->image.arch->big_endian);
}

static void count_own_frames(struct visitor *visitor)
{
    visitor->own_count = 0;
    while (visitor->own_count < visitor->stored_count &&
           is_own(stored_word(visitor, visitor->own_count)))
        visitor->own_count++;
}

static void count_stored_frames(struct visitor *visitor)
{
    while (visitor->stored_count < visitor->visit->frame_limit &&
           stored_word(visitor, visitor->stored_count) != not_stored)
        visitor->stored_count++;
    count_own_frames(visitor);
}

size_t visitor_frame_count(const struct visitor *visitor)
{
    return visitor->stored_count - visitor->own_count;
}

uint64_t visitor_frame(const struct visitor *visitor, size_t index)
{
    return stored_word(visitor, visitor->own_count + index);
}

static bool read_guest(void *context, uint64_t address, void *buffer, size_t size)
{
    struct visitor *visitor = context;
    const struct visit *visit = visitor->visit;
    count_stored_frames(visitor);
    visitor->read_has_failed =
        !visit->read(visit->context, address, buffer, size, visitor_frame_count(visitor));
    return !visitor->read_has_failed;
}

static bool load(struct visitor *visitor, const char *path, uint64_t base, const char *function,
                 struct error *error)
{
    struct library library;
    bool ok = library_open(&library, path, error) &&
              (library.linkage.arch == visitor->image.arch ||
               FAIL(error, "%s is not for %s", path, visitor->image.arch->name)) &&
              library_load(&library, &visitor->image, base, error) &&
              (!function || library_find(&library, function, &visitor->function, error));
    library_deinit(&library);
    return ok;
}

/** The trampoline can be read, as unwinders need, but not run: so the return to it ends a visit. */
static bool start(struct visitor *visitor, struct error *error)
{
    const struct arch *arch = visitor->image.arch;
    memcpy(
        image_add_region(&visitor->image, "[vdso]", trampoline_page, arch->page_size, ACCESS_READ),
        arch->signals->code, arch->signals->code_size);
    struct machine *machine = &visitor->process.machine;
    if (!process_init(&visitor->process, &visitor->image, NULL, error))
        return false;
    visitor->buffer = address_space_map(
        machine,
        (struct mapping){buffer_start, buffer_start + (uint64_t)VISITOR_FRAME_LIMIT * WORD_SIZE,
                         ACCESS_READ | ACCESS_WRITE, .name = ""});
    visitor->mirror = (struct mirror){machine, own_start, own_end, read_guest, .context = visitor};
    return (visitor->buffer || FAIL(error, "there is no room for its frames")) &&
           mirror_init(&visitor->mirror, error) &&
           bulk_init(&visitor->bulk, machine, own_start, own_end, error);
}

struct visitor *visitor_create(const struct visitor_source *source, const struct image *guest,
                               struct error *error)
{
    struct visitor *visitor = allocate(1, sizeof *visitor);
    visitor->guest = guest;
    visitor->image = (struct image){
        .arch = guest->arch,
        .layout = {.stack_end = own_end, .stack_size = STACK_SIZE, .mmap_base = mmap_base},
        .vector_length = guest->vector_length,
    };
    if ((!source->runtime_path || load(visitor, source->runtime_path, runtime_base, NULL, error)) &&
        load(visitor, source->path, library_base, source->function, error) && start(visitor, error))
        return visitor;
    visitor_destroy(visitor);
    return NULL;
}

void visitor_destroy(struct visitor *visitor)
{
    bulk_deinit(&visitor->bulk);
    mirror_deinit(&visitor->mirror);
    if (visitor->process.machine.arch)
        process_deinit(&visitor->process);
    image_deinit(&visitor->image);
    free(visitor);
}

static void reset_segment(const struct machine *machine, const struct module *module,
                          const struct segment *segment)
{
    size_t available = 0;
    uint8_t *bytes = memory_span(machine->map, segment->address, ACCESS_WRITE, &available);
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
static void reset_variables(struct visitor *visitor)
{
    const struct image *image = &visitor->image;
    const struct memory_map *map = visitor->process.machine.map;
    for (size_t i = 0; i < image->module_count; i++)
        for (size_t j = 0; j < image->modules[i].segment_count; j++)
            reset_segment(&visitor->process.machine, &image->modules[i],
                          &image->modules[i].segments[j]);
    size_t available = 0;
    for (const struct region *region = image->regions; region; region = region->next) {
        uint8_t *bytes = memory_span(map, region->start, ACCESS_WRITE, &available);
        if (bytes && available >= region->size)
            memcpy(bytes, region->bytes, region->size);
    }
    module_table_write(&visitor->process.machine, visitor->guest, visitor->visit->map);
}

static bool see_map(struct visitor *visitor, const struct memory_map *map, struct error *error)
{
    if (visitor->map_serial == map->serial)
        return true;
    module_table_write(&visitor->process.machine, visitor->guest, map);
    bool ok = mirror_show(&visitor->mirror, map, error);
    visitor->map_serial = ok ? map->serial : 0;
    return ok;
}

/** A window's sp is the fp of the next younger one, which is the last register but one. */
static void spill_windows(struct visitor *visitor)
{
    const struct visit *visit = visitor->visit;
    const struct arch *arch = visitor->image.arch;
    uint64_t sp = visit->registers->value[arch->sp_register].low;
    uint64_t window[WINDOW_SIZE];
    for (size_t i = 0; i < SPILLED_WINDOW_LIMIT && visit->read_window(visit->context, sp, window);
         i++) {
        uint64_t save_area = sp + arch->stack_bias;
        sp = window[WINDOW_SIZE - 2];
        for (size_t j = 0; j < WINDOW_SIZE; j++)
            store_word(&window[j], WORD_SIZE, arch->big_endian, window[j]);
        if (!is_own(save_area))
            mirror_write(&visitor->mirror, save_area, window, sizeof window);
    }
}

static enum visit_end end_of_return(struct visitor *visitor, int32_t result)
{
    if (result < 0)
        return VISIT_GAVE_UP;
    size_t limit = visitor->visit->frame_limit;
    visitor->stored_count = (size_t)result < limit ? (size_t)result : limit;
    count_own_frames(visitor);
    return visitor->stored_count == limit ? VISIT_PASSED_FRAME_LIMIT : VISIT_RETURNED;
}

static enum visit_end end_of_failure(struct visitor *visitor)
{
    const struct machine *machine = &visitor->process.machine;
    uint64_t address = machine->fault.address;
    uint8_t byte = 0;
    // Where nothing is mirrored Unicorn faults before any hook, but the owner must hear of it too.
    if (!visitor->read_has_failed && machine->pause == PAUSE_FAULT &&
        machine->fault.kind == FAULT_READ && !is_own(address))
        read_guest(visitor, address, &byte, sizeof byte);
    reset_variables(visitor);
    return visitor->read_has_failed                    ? VISIT_READ_FAILED
           : machine->pause == PAUSE_INSTRUCTION_LIMIT ? VISIT_PASSED_INSTRUCTION_LIMIT
                                                       : VISIT_DIED;
}

enum visit_end visitor_visit(struct visitor *visitor, const struct visit *visit,
                             struct error *error)
{
    const struct arch *arch = visitor->image.arch;
    visitor->visit = visit;
    visitor->read_has_failed = false;
    visitor->stored_count = visitor->own_count = 0;
    for (size_t i = 0; i < visit->frame_limit; i++)
        store_word(visitor->buffer + i * WORD_SIZE, WORD_SIZE, arch->big_endian, not_stored);
    if (!see_map(visitor, visit->map, error))
        return VISIT_DIED;
    mirror_forget_writes(&visitor->mirror);
    spill_windows(visitor);
    struct function_call call = {
        .signal = {GUEST_SIGPROF,
                   visitor->function,
                   trampoline_page + arch->signals->nop_size,
                   {"", own_end - STACK_SIZE, own_end},
                   visit->pc,
                   visit->npc},
        .registers = visit->registers,
        .arguments = {buffer_start, visit->frame_limit},
        .instruction_limit = visit->instruction_limit,
    };
    uint64_t result = 0;
    bool has_returned = process_call(&visitor->process, &call, &result, error);
    count_stored_frames(visitor);
    return has_returned ? end_of_return(visitor, (int32_t)result) : end_of_failure(visitor);
}
