#include "harness/stored/memory.h"

#include "emulated/image/debug_file.h"
#include "support/endian.h"
#include "support/file.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/mman.h>

static bool load_module(struct module *module, struct arena *arena,
                        const struct capture_module *stored, struct error *error)
{
    uint8_t *file = NULL;
    size_t size = 0;
    if (!file_read(arena, stored->path.text, MODULE_FILE_LIMIT, &file, &size, error) ||
        !module_read_dumped_elf(module, arena, stored->name, file, size, stored->load_bias, error))
        return FAIL_AT(error, stored->path.place, "the module %s: %s: %s", stored->name,
                       stored->path.text, error->message);
    const struct name *debug = &stored->debug_path;
    if (debug->text && !module_use_debug_file(module, arena, debug->text))
        return FAIL_AT(error, debug->place, "%s is missing, or is not the debug file of %s",
                       debug->text, stored->name);
    const char *id = arena_hex(arena, module->build_id, module->build_id_size);
    return !stored->build_id || strcasecmp(id, stored->build_id) == 0 ||
           FAIL_AT(error, stored->path.place, "%s has the build id %s, but the core had %s",
                   stored->path.text, *id ? id : "(none)", stored->build_id);
}

bool stored_image_load(struct image *image, const struct capture *capture, struct error *error)
{
    *image = (struct image){.arch = capture->arch, .layout = *default_layout_of(capture->arch)};
    for (const struct capture_module *stored = capture->modules;
         image->module_count < capture->module_count; stored++) {
        struct module module;
        if (stored->loaded)
            module = *stored->loaded;
        else if (!load_module(&module, &image->arena, stored, error))
            return false;
        if (module.arch != capture->arch)
            return FAIL_AT(error, stored->path.place, "%s is for %s, but the core is for %s",
                           stored->path.text, module.arch->name, capture->arch->name);
        if (!image_add_module(image, &module, error))
            return false;
    }
    return true;
}

bool module_spans(const struct module *module, uint64_t address)
{
    return address >= module->start && (address & -module->arch->page_size) < module->end;
}

const struct arch_decoder *stored_decoder_at(const struct memory_map *map, const struct arch *arch,
                                             uint64_t pc)
{
    const struct module *module = memory_module_at(map, pc);
    return arch_decoder_of(arch, module ? module_pointer_to(module, pc) & arch->mode_mask : 0);
}

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/** The first run that ends above `address`, or NULL. */
static const struct capture_run *run_from(const struct capture *capture, uint64_t address)
{
    size_t low = 0;
    for (size_t high = capture->run_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (capture->runs[middle].end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low < capture->run_count ? &capture->runs[low] : NULL;
}

bool capture_read(const struct capture *capture, uint64_t address, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        const struct capture_run *run = run_from(capture, address + i);
        if (!run || run->start > address + i)
            return false;
        bytes[i] = run->bytes ? run->bytes[address + i - run->start] : 0;
    }
    return true;
}

uint64_t capture_word_at(const struct capture *capture, uint64_t address)
{
    uint8_t bytes[sizeof(uint64_t)];
    return capture_read(capture, address, bytes, capture->arch->word_size)
               ? load_word(bytes, capture->arch->word_size, capture->arch->big_endian)
               : 0;
}

/** The module's own bytes at `address`, if it is read-only. Lowers `*end` to where that changes. */
static const uint8_t *constant_bytes(const struct module *module, uint64_t address, uint64_t *end)
{
    for (size_t i = 0; module && i < module->segment_count; i++) {
        const struct segment *segment = &module->segments[i];
        if ((segment->access & ACCESS_WRITE) || address >= segment->address + segment->file_size)
            continue;
        if (address < segment->address) {
            *end = least(*end, segment->address);
            return NULL;
        }
        *end = least(*end, segment->address + segment->file_size);
        return module->file + segment->file_offset + (address - segment->address);
    }
    return NULL;
}

/** Supplies bytes from `address` on that have one source, and returns how many; 0 if dropped. */
static size_t supply_some(const struct stored_memory *memory, uint64_t address, uint64_t end)
{
    const struct mapping *mapping = memory_find(memory->map, address);
    const struct capture_run *run = run_from(memory->capture, address);
    bool is_in_run = run && run->start <= address;
    end = least(least(end, mapping->end), !run ? end : is_in_run ? run->end : run->start);
    const uint8_t *constant = constant_bytes(mapping->module, address, &end);
    if (!is_in_run && !constant)
        return 0;

    size_t size = end - address;
    uint8_t *place = mapping->bytes + (address - mapping->start);
    if (is_in_run && !run->bytes)
        memset(place, 0, size);
    else
        memcpy(place, is_in_run ? run->bytes + (address - run->start) : constant, size);
    // A breakpoint or a relocation can make even code differ from the file.
    struct capture_watcher *watcher = memory->capture->watcher;
    if (watcher && (!constant || memcmp(place, constant, size) != 0))
        watcher->saw_bytes(watcher, run, address, size, place);
    return size;
}

static bool supply(struct pager *pager, uint64_t address, size_t size)
{
    const struct stored_memory *memory = (struct stored_memory *)pager;
    for (size_t done = 0, count = 0; done < size; done += count) {
        count = supply_some(memory, address + done, address + size);
        if (count == 0) {
            pager->has_missed = true;
            return false;
        }
    }
    return true;
}

static bool is_constant(const struct pager *pager, uint64_t address, size_t size)
{
    const struct stored_memory *memory = (const struct stored_memory *)pager;
    uint64_t end = address + size;
    const uint8_t *constant =
        constant_bytes(memory_find(memory->map, address)->module, address, &end);
    if (!constant || end != address + size)
        return false;
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = 0;
        if (capture_read(memory->capture, address + i, &byte, 1) && byte != constant[i])
            return false;
    }
    return true;
}

static bool reserve_room(struct stored_memory *memory, struct error *error)
{
    const struct capture *capture = memory->capture;
    size_t size = 1;
    for (size_t i = 0; i < capture->mapping_count; i++)
        if (capture->mappings[i].access & ACCESS_READ)
            size += least(capture->mappings[i].end - capture->mappings[i].start, SIZE_MAX - size);
    void *room = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED)
        return FAIL_AT(error, capture->place,
                       "cannot reserve addresses for the core's %zu MiB of mappings: %s",
                       size >> 20, strerror(errno));
    memory->room = room;
    memory->room_size = size;
    return true;
}

static struct mapping describe(const struct capture *capture, const struct capture_mapping *stored,
                               const struct image *image)
{
    const struct arch *arch = capture->arch;
    uint64_t top = capture->thread.registers.value[arch->sp_register].low + arch->stack_bias;
    struct mapping mapping = {.start = stored->start,
                              .end = stored->end,
                              .access = stored->access,
                              .name = top >= stored->start && top < stored->end ? "[stack]" : ""};
    for (size_t i = 0; i < image->module_count; i++) {
        if (module_spans(&image->modules[i], stored->start)) {
            mapping.module = &image->modules[i];
            mapping.name = mapping.module->name;
        }
    }
    return mapping;
}

bool stored_memory_init(struct stored_memory *memory, const struct capture *capture,
                        const struct image *image, struct error *error)
{
    *memory = (struct stored_memory){
        .pager = {.supply = supply, .is_constant = is_constant},
        .capture = capture,
        .map = allocate(1, sizeof *memory->map + capture->mapping_count * sizeof(struct mapping)),
    };
    if (!reserve_room(memory, error))
        return false;
    struct memory_map *map = memory->map;
    *map =
        (struct memory_map){.serial = 1, .pager = &memory->pager, .count = capture->mapping_count};
    uint8_t *next = memory->room;
    for (size_t i = 0; i < map->count; i++) {
        struct mapping *mapping = &map->mappings[i];
        *mapping = describe(capture, &capture->mappings[i], image);
        // No slot may seem to lie in an unreadable mapping, so its bytes are past all others.
        bool is_readable = mapping->access & ACCESS_READ;
        mapping->bytes = is_readable ? next : memory->room + memory->room_size;
        next += is_readable ? mapping->end - mapping->start : 0;
    }
    return true;
}

void stored_memory_deinit(struct stored_memory *memory)
{
    if (memory->room)
        munmap(memory->room, memory->room_size);
    free(memory->map);
}
