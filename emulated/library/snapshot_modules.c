#include "emulated/library/snapshot_modules.h"

#include "emulated/library/stand_in_header.h"
#include "emulated/linux/process_files.h"
#include "support/endian.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    REGISTERED_LIMIT = 32,
};

struct shown_module {
    const struct module *module;
    struct inode *file;
};

struct module_path {
    char text[DRIVER_PATH_SIZE];
};

static struct module_path path_of(const struct image *image, const struct module *module)
{
    struct module_path path;
    const char *name = basename(module->name);
    snprintf(path.text, sizeof path.text, "/guest/modules/%td/%.200s", module - image->modules,
             *name ? name : "_");
    return path;
}

static uint64_t section_address(const struct module *module, const char *name)
{
    const struct section *section = module_section(module, name);
    return section ? section->address : 0;
}

/** The stand-in is for `gcc -static` programs, which register their .eh_frame as they start. */
static void write_entry(struct driver *driver, size_t index, const struct module *module,
                        const char *path)
{
    uint64_t header = section_address(module, ".eh_frame_hdr");
    uint64_t frames = section_address(module, ".eh_frame");
    size_t stand_in = offsetof(struct driver_exchange, modules[index].stand_in_header);
    DRIVER_SET(driver, modules[index].start, module->start);
    DRIVER_SET(driver, modules[index].end, module->end);
    DRIVER_SET(driver, modules[index].load_bias, module->load_bias);
    DRIVER_SET(driver, modules[index].program_headers, module->headers_address);
    DRIVER_SET(driver, modules[index].program_header_count,
               module->headers_address ? module->header_count : 0);
    DRIVER_SET(driver, modules[index].eh_frame_hdr,
               header || !frames ? header : driver_place(driver, DRIVER_EXCHANGE) + stand_in);
    const struct section *exidx = module_section(module, ".ARM.exidx");
    DRIVER_SET(driver, modules[index].exidx, exidx ? exidx->address : 0);
    DRIVER_SET(driver, modules[index].exidx_size, exidx ? exidx->size : 0);
    write_stand_in_header(driver, (struct stand_in_header *)(driver->exchange + stand_in), frames);
    memcpy(driver->exchange + offsetof(struct driver_exchange, modules[index].path), path,
           strlen(path) + 1);
}

/** As with a real loader, the program has no name, and is found through /proc/self/exe. */
static void add_module(struct snapshot_modules *modules, struct driver *driver,
                       const struct module *module)
{
    struct file_system *files = &driver->process.files;
    struct module_path path = path_of(modules->image, module);
    bool is_program = module == modules->image->modules;
    write_entry(driver, modules->shown.count, module, is_program ? "" : path.text);
    bool is_searched = is_program && driver->is_libgcc && !modules->image->is_synthesised &&
                       !module_section(module, ".eh_frame_hdr");
    DRIVER_SET(driver, modules[modules->shown.count].fde_count,
               is_searched ? list_fdes(driver, module) : 0);
    struct inode *file = file_system_lend(files, path.text, module->file, module->file_size);
    *VECTOR_ADD(&modules->shown) = (struct shown_module){module, file};
    if (is_program)
        file_system_set_program(files, file);
}

/** The first mapping of a module that unwinders are told of stands for it. */
static const struct module *module_begun_by(const struct mapping *mapping)
{
    const struct module *module = mapping->module;
    return module && !module->is_anonymous && mapping->start <= module->start ? module : NULL;
}

static void withdraw_files(struct snapshot_modules *modules)
{
    for (size_t i = 0; i < modules->shown.count; i++) {
        struct inode *file = modules->shown.items[i].file;
        file->size = file->lent_bytes ? 0 : file->size;
        file->lent_bytes = NULL;
    }
    modules->shown.count = 0;
}

void snapshot_modules_show(struct snapshot_modules *modules, struct driver *driver,
                           const struct image *image, const struct memory_map *map)
{
    modules->image = image;
    modules->map = map;
    size_t kept = 0;
    for (size_t i = 0; i < modules->shown.count; i++) {
        const struct module *module = modules->shown.items[i].module;
        kept += memory_module_at(map, module->start) == module;
    }
    size_t count = 0;
    for (size_t i = 0; i < map->count; i++)
        count += module_begun_by(&map->mappings[i]) != NULL;
    if (kept == count && kept == modules->shown.count)
        return;
    modules->removals += kept < modules->shown.count;
    withdraw_files(modules);
    _Static_assert((int)DRIVER_MODULE_LIMIT >= IMAGE_MODULE_LIMIT, "all fit");
    for (size_t i = 0; i < map->count; i++)
        if (module_begun_by(&map->mappings[i]))
            add_module(modules, driver, map->mappings[i].module);
    DRIVER_SET(driver, module_count, modules->shown.count);
    DRIVER_SET(driver, additions, ++modules->changes);
    DRIVER_SET(driver, removals, modules->removals);
}

bool image_registers_frames(const struct image *image)
{
    for (size_t i = 0; image->is_synthesised && i < image->module_count; i++)
        if (image->modules[i].jit_entry)
            return true;
    return false;
}

void snapshot_modules_list_frames(const struct snapshot_modules *modules, struct driver *driver)
{
    const struct symbol *list = image_symbol(&driver->image, "truestack_registered_frames");
    uint64_t words[REGISTERED_LIMIT + 1] = {0};
    size_t count = 0;
    for (size_t i = 0; i < modules->image->module_count && count < REGISTERED_LIMIT; i++) {
        const struct module *module = &modules->image->modules[i];
        if (module->jit_entry && memory_module_at(modules->map, module->start) == module)
            store_word(&words[count++], sizeof *words, driver->image.arch->big_endian,
                       section_address(module, ".eh_frame"));
    }
    if (list && list->size >= sizeof words)
        memory_write(driver->process.guest.map, &driver->process.guest.journal, list->address,
                     words, sizeof words);
}

void snapshot_modules_hide(struct snapshot_modules *modules)
{
    withdraw_files(modules);
    modules->image = NULL;
    modules->map = NULL;
}

void snapshot_modules_deinit(struct snapshot_modules *modules)
{
    free(modules->shown.items);
}

static void add_snapshots_maps(struct text *text, const struct snapshot_modules *modules,
                               struct driver *driver, uint64_t start, uint64_t end)
{
    for (size_t i = 0; modules->map && i < modules->map->count; i++) {
        struct mapping part = mapping_part(modules->map->mappings[i], start, end);
        bool has_file = part.module && part.module != modules->image->vdso;
        struct module_path path =
            has_file ? path_of(modules->image, part.module) : (struct module_path){""};
        if (part.end)
            text_add_mapping(text, &driver->process, &part, has_file ? path.text : NULL);
    }
}

void text_add_joint_maps(struct text *text, const struct snapshot_modules *modules,
                         struct driver *driver)
{
    const struct memory_map *own = driver->process.guest.map;
    add_snapshots_maps(text, modules, driver, 0, driver_place(driver, DRIVER_START));
    for (size_t i = 0; i < own->count; i++) {
        struct mapping mapping = own->mappings[i];
        // The stack and the heap that it looks for are the snapshot's.
        mapping.name = *mapping.name == '[' ? "" : mapping.name;
        if (is_in_driver(driver, mapping.start))
            text_add_mapping(text, &driver->process, &mapping,
                             mapping.module ? mapping.module->guest_path : NULL);
    }
    add_snapshots_maps(text, modules, driver, driver_place(driver, DRIVER_END), UINT64_MAX);
}
