/*
 * The real libraries behind a library's imports. The real loader loads them in a process of its
 * own, whose memory then becomes part of the image, so that none of its work is in the run.
 */
#include "emulated/library/binding.h"

#include "emulated/engine/address_space.h"
#include "emulated/image/library_search.h"
#include "emulated/library/binder_protocol.h"
#include "emulated/library/preload.h"
#include "emulated/linux/call.h"
#include "support/endian.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    STACK_SIZE = 128 << 10,
    INSTRUCTION_LIMIT = 200000000,
};

/** Within reach of a 32-bit displacement from an object, which calls with no PLT between. */
static const struct layout binder_layout = {
    .pie_bias = 0x10000000,
    .interpreter_bias = 0x12000000,
    .vdso_address = 0x13000000,
    .mmap_base = 0x14000000,
    .stack_end = 0x40000000,
};

struct dependencies {
    struct image image;
    struct process process;
    /** By name: the import's word among the binder's names. */
    const char **names;
    size_t count;
    const uint8_t *words;
};

static bool is_wanted(const struct library *library, const struct linkage_symbol *symbol)
{
    return symbol->is_import && !image_symbol(library->image, symbol->name);
}

static bool needs_any(const struct library *library)
{
    const struct linkage *linkage = &library->linkage;
    const struct image *image = library->image;
    for (size_t i = 0; i < image->module_count; i++)
        if (image->modules[i].start < BINDER_EXIT && binder_layout.pie_bias < image->modules[i].end)
            return false;
    bool is_needed = false;
    for (size_t i = 0; i < linkage->symbols.count; i++)
        is_needed |=
            !linkage->symbols.items[i].is_weak && is_wanted(library, &linkage->symbols.items[i]);
    return is_needed && !linkage_is_glibc(linkage) &&
           linkage->tls.size + 2 * linkage->tls.alignment <= BINDER_TLS_SIZE;
}

static bool list_names(struct dependencies *dependencies, struct library *library)
{
    const struct linkage *linkage = &library->linkage;
    struct engine *engine = &dependencies->process.engine;
    struct bytes table = {.big_endian = linkage->arch->big_endian};
    const char **names = dependencies->names =
        (const char **)arena_allocate(&library->arena, linkage->symbols.count, sizeof *names);
    for (size_t i = 0; i < linkage->symbols.count; i++)
        if (is_wanted(library, &linkage->symbols.items[i]))
            names[dependencies->count++] = linkage->symbols.items[i].name;
    uint64_t next = BINDER_NAMES + (dependencies->count + 1) * linkage->arch->word_size;
    for (size_t i = 0; i < dependencies->count; next += strlen(names[i++]) + 1)
        bytes_add_word(&table, linkage->arch->word_size, next);
    bytes_add_word(&table, linkage->arch->word_size, 0);
    for (size_t i = 0; i < dependencies->count; i++)
        bytes_add(&table, names[i], strlen(names[i]) + 1);
    uint8_t *bytes =
        address_space_map(engine, (struct mapping){BINDER_NAMES, page_align_up(engine->arch, next),
                                                   ACCESS_READ | ACCESS_WRITE, .name = ""});
    dependencies->words = bytes ? memcpy(bytes, table.data, table.size) : NULL;
    bytes_deinit(&table);
    return bytes != NULL;
}

static bool run_binder(struct dependencies *dependencies, struct library *library)
{
    struct error ignored;
    struct image *image = &dependencies->image;
    if (!image_load_at(image, library->binder, &binder_layout, &ignored))
        return false;
    image->layout.stack_size = STACK_SIZE;
    // libelf may write to its buffer.
    const struct linkage *linkage = &library->linkage;
    struct library_search search = library_search_read(
        &image->arena,
        (struct file_view){arena_copy(&image->arena, linkage->file, linkage->file_size),
                           linkage->file_size});
    struct preload preload = preload_plan(image, library->path);
    preload_set_environment(&preload, &image->arena, search.needed, search.folders);
    if (!process_init(&dependencies->process, image, &preload.launch, &ignored) ||
        !list_names(dependencies, library))
        return false;
    dependencies->process.engine.instruction_limit = INSTRUCTION_LIMIT;
    return process_run_to(&dependencies->process, BINDER_EXIT, &ignored);
}

void dependencies_load(struct library *library)
{
    if (!library->binder || access(library->binder, F_OK) != 0 || !needs_any(library))
        return;
    library->dependencies = allocate(1, sizeof *library->dependencies);
    if (!run_binder(library->dependencies, library))
        dependencies_unload(library);
}

void dependencies_unload(struct library *library)
{
    struct dependencies *dependencies = library->dependencies;
    if (!dependencies)
        return;
    if (dependencies->process.image)
        process_deinit(&dependencies->process);
    image_deinit(&dependencies->image);
    free(dependencies);
    library->dependencies = NULL;
}

uint64_t dependencies_find(const struct library *library, const char *name)
{
    const struct dependencies *dependencies = library->dependencies;
    for (size_t i = 0; dependencies && i < dependencies->count; i++)
        if (strcmp(dependencies->names[i], name) == 0)
            return load_word(dependencies->words + i * library->image->arch->word_size,
                             library->image->arch->word_size, library->image->arch->big_endian);
    return 0;
}

static bool copy_module(struct image *image, const struct module *original, struct error *error)
{
    struct arena *arena = &image->arena;
    struct module module;
    if (!module_read_elf(&module, arena, arena_string(arena, basename(original->name)),
                         arena_copy(arena, original->file, original->file_size),
                         original->file_size, original->load_bias, error))
        return false;
    module.guest_path = original->guest_path ? arena_string(arena, original->guest_path) : NULL;
    // Its memory comes from regions.
    module.starts_unloaded = true;
    return image_add_module(image, &module, error);
}

bool dependencies_add_to_image(struct library *library, struct error *error)
{
    const struct dependencies *dependencies = library->dependencies;
    struct image *image = library->image;
    const struct module *originals = dependencies->image.modules;
    const struct module *copies = image->modules + image->module_count;
    for (size_t i = 0; i < dependencies->image.module_count; i++)
        if (!copy_module(image, &originals[i], error))
            return false;
    const struct memory_map *map = dependencies->process.guest.map;
    for (const struct mapping *mapping = map->mappings; mapping < map->mappings + map->count;
         mapping++) {
        if (!mapping->access || mapping->start >= BINDER_NAMES)
            continue;
        const struct module *module =
            mapping->module ? copies + (mapping->module - originals) : NULL;
        uint64_t size = mapping->end - mapping->start;
        memcpy(image_add_region(image, module ? module->name : "", mapping->start, size,
                                mapping->access),
               mapping->bytes, size);
        image->regions->module = module;
    }
    image->thread_pointer = engine_thread_pointer(&dependencies->process.engine);
    return true;
}
