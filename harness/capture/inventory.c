#include "harness/capture/inventory.h"

#include "emulated/image/debug_file.h"
#include "harness/capture/link_map.h"
#include "harness/stored/memory.h"
#include "support/file.h"
#include "support/path.h"

#include <stdlib.h>
#include <unistd.h>

/** How the core says where a module is. */
struct anchor {
    enum {
        ANCHOR_ENTRY,
        ANCHOR_START,
        ANCHOR_BIAS,
    } kind;
    uint64_t address;
};

void inventory_deinit(struct inventory *inventory)
{
    free(inventory->modules.items);
    free(inventory->absent.items);
}

const struct module *inventory_module_at(const struct inventory *inventory, uint64_t address)
{
    for (size_t i = 0; i < inventory->modules.count; i++)
        if (module_spans(inventory->modules.items[i].loaded, address))
            return inventory->modules.items[i].loaded;
    return NULL;
}

const struct absent_module *inventory_absent_at(const struct inventory *inventory, uint64_t address)
{
    for (size_t i = 0; i < inventory->absent.count; i++)
        if (address >= inventory->absent.items[i].start && address < inventory->absent.items[i].end)
            return &inventory->absent.items[i];
    return NULL;
}

const char *inventory_path_at(const struct inventory *inventory, uint64_t address)
{
    const struct core_file *core = inventory->core;
    for (size_t i = 0; i < core->files.count; i++)
        if (address >= core->files.items[i].start && address < core->files.items[i].end)
            return core->files.items[i].path;
    const struct absent_module *absent = inventory_absent_at(inventory, address);
    return absent ? absent->path : NULL;
}

const char *inventory_locate(const struct inventory *inventory, const char *path)
{
    return inventory->sysroot
               ? arena_format(inventory->arena, "%s/%s", inventory->sysroot, path + (*path == '/'))
               : path_beside(inventory->arena, inventory->core_path, path);
}

static bool place_module(const struct inventory *inventory, struct module *module, const char *name,
                         const uint8_t *file, size_t size, struct anchor anchor,
                         struct error *error)
{
    if (!module_read_dumped_elf(module, inventory->arena, name, file, size, 0, error))
        return false;
    uint64_t bias = anchor.address - (anchor.kind == ANCHOR_ENTRY   ? module->entry
                                      : anchor.kind == ANCHOR_START ? module->start
                                                                    : 0);
    if (module->arch != inventory->core->arch)
        return FAIL(error, "it is for %s, but the core is for %s", module->arch->name,
                    inventory->core->arch->name);
    return bias == 0 ||
           (module_read_dumped_elf(module, inventory->arena, name, file, size, bias, error) &&
            module->load_bias == bias) ||
           FAIL(error, "it cannot lie where the core has it");
}

static const char *build_id_of(const struct inventory *inventory, const struct module *module)
{
    return module->build_id_size
               ? arena_hex(inventory->arena, module->build_id, module->build_id_size)
               : NULL;
}

static bool check_build_id(const struct inventory *inventory, const struct module *module,
                           uint64_t header_address, struct error *error)
{
    const char *wanted = core_build_id_at(inventory->core, inventory->arena, header_address);
    const char *found = build_id_of(inventory, module);
    return !wanted || (found && strcmp(wanted, found) == 0) ||
           FAIL(error, "its build id is %s, but the core has %s", found ? found : "missing",
                wanted);
}

/** `path` is NULL for a module that is in the core itself. */
static void add_module(struct inventory *inventory, struct module *module, const char *path)
{
    if (path)
        module_find_debug_file(module, inventory->arena, path, inventory->sysroot);
    *VECTOR_ADD(&inventory->modules) = (struct capture_module){
        .name = module->name,
        .debug_path.text = module->debug_path,
        .source_path = path,
        .load_bias = module->load_bias,
        .build_id = build_id_of(inventory, module),
        .loaded = arena_copy(inventory->arena, module, sizeof *module),
    };
}

static bool take_program(struct inventory *inventory, struct error *error)
{
    const struct core_file *core = inventory->core;
    const char *path = inventory->program_path;
    struct anchor anchor = {core->entry ? ANCHOR_ENTRY : ANCHOR_BIAS,
                            pc_of_pointer(core->arch, core->entry)};
    struct module module = {0};
    uint8_t *file = NULL;
    size_t size = 0;
    if (!file_read(inventory->arena, path, MODULE_FILE_LIMIT, &file, &size, error))
        return false;
    bool is_placed = place_module(inventory, &module, basename(path), file, size, anchor, error);
    // The build id says more than any other sign that this is the wrong file.
    bool fits = (module.arch != core->arch ||
                 check_build_id(inventory, &module, core->headers_address & -core->arch->page_size,
                                error)) &&
                is_placed &&
                (!core->headers_address || module.headers_address == core->headers_address ||
                 FAIL(error, "its entry point and headers are not where the core has them"));
    if (fits)
        add_module(inventory, &module, path);
    else
        inventory->program_mismatch =
            arena_format(inventory->arena, "not the program of this core: %s", error->message);
    return true;
}

static bool try_library(const struct inventory *inventory, struct module *module, const char *name,
                        const char *path, struct anchor anchor, struct error *error)
{
    uint8_t *file = NULL;
    size_t size = 0;
    return (file_read(inventory->arena, path, MODULE_FILE_LIMIT, &file, &size, error) &&
            place_module(inventory, module, name, file, size, anchor, error) &&
            check_build_id(inventory, module, module->start, error)) ||
           FAIL(error, "%s: %s", path, error->message);
}

/**
 * Looks at the library's own path, and then in the sysroot's top folder, or beside the program or
 * else the core. Returns where it is, or NULL.
 */
static const char *find_library(const struct inventory *inventory, struct module *module,
                                const char *path, struct anchor anchor, struct error *error)
{
    static const char deleted[] = " (deleted)";
    size_t length = strlen(path);
    if (length > strlen(deleted) && strcmp(path + length - strlen(deleted), deleted) == 0)
        path = arena_copy(inventory->arena, path, length - strlen(deleted));
    const char *name = basename(path);
    const char *other =
        inventory->sysroot
            ? inventory_locate(inventory, name)
            : path_beside(inventory->arena,
                          inventory->program_path ? inventory->program_path : inventory->core_path,
                          name);
    const char *own = inventory_locate(inventory, path);
    struct error second;
    if (try_library(inventory, module, name, own, anchor, error))
        return own;
    return access(other, F_OK) == 0 && try_library(inventory, module, name, other, anchor,
                                                   access(own, F_OK) == 0 ? &second : error)
               ? other
               : NULL;
}

static void add_absent(struct inventory *inventory, const char *path, const char *why,
                       uint64_t start, uint64_t end)
{
    *VECTOR_ADD(&inventory->absent) =
        (struct absent_module){path, arena_string(inventory->arena, why), start, end};
}

/** An ELF file may also be mapped as plain data, with its last segment somewhere else. */
static bool is_loaded(const struct module *module, const struct mapped_file *first,
                      const struct mapped_file *end)
{
    const struct segment *last = &module->segments[module->segment_count - 1];
    while (last > module->segments && last->file_size == 0)
        last--;
    for (const struct mapped_file *file = first; file < end; file++)
        if (last->address >= file->start && last->address < file->end)
            return file->offset + (last->address - file->start) == last->file_offset;
    return false;
}

static void take_mapped_file(struct inventory *inventory, const struct mapped_file *first)
{
    const struct core_file *core = inventory->core;
    bool is_module = core_has_elf_at(core, first->start);
    const struct mapped_file *end = first;
    for (; end < core->files.items + core->files.count && strcmp(end->path, first->path) == 0;
         end++) {
        const struct core_segment *segment = core_segment_at(core, end->start);
        is_module |= segment && (segment->access & ACCESS_EXECUTE);
    }
    struct module module;
    struct error error;
    if (!is_module)
        return;
    const char *found = find_library(inventory, &module, first->path,
                                     (struct anchor){ANCHOR_START, first->start}, &error);
    if (!found)
        add_absent(inventory, first->path, error.message, first->start, end[-1].end);
    else if (is_loaded(&module, first, core->files.items + core->files.count))
        add_module(inventory, &module, found);
    else if (!core_build_id_at(core, inventory->arena, first->start))
        add_absent(inventory, first->path, "its segments are not where the core has them",
                   first->start, end[-1].end);
}

static void take_linked(struct inventory *inventory, const struct linked_object *object)
{
    struct module module;
    struct error error;
    const char *found = find_library(inventory, &module, object->path,
                                     (struct anchor){ANCHOR_BIAS, object->load_bias}, &error);
    const struct section *dynamic = found ? module_section(&module, ".dynamic") : NULL;
    if (dynamic && dynamic->address == object->dynamic)
        add_module(inventory, &module, found);
    else
        add_absent(inventory, object->path,
                   found ? "its segments are not where the core has them" : error.message,
                   object->load_bias, object->dynamic + 1);
}

/** The vDSO is in no file, so every core holds all of it. */
static void take_vdso(struct inventory *inventory)
{
    uint64_t address = inventory->core->vdso_address;
    size_t size = 0;
    const uint8_t *bytes = core_bytes_at(inventory->core, address, &size);
    struct module module;
    struct error error;
    if (address && bytes && size <= MODULE_FILE_LIMIT &&
        place_module(inventory, &module, "linux-vdso.so.1", bytes, size,
                     (struct anchor){ANCHOR_START, address}, &error))
        add_module(inventory, &module, NULL);
}

static bool is_new(const struct inventory *inventory, uint64_t address)
{
    return inventory->modules.count + inventory->absent.count < CAPTURE_MODULE_LIMIT &&
           !inventory_module_at(inventory, address) && !inventory_absent_at(inventory, address);
}

/** A core that does not tell the entry point leaves only the order of the modules. */
static const struct module *program_of(const struct inventory *inventory)
{
    if (inventory->core->entry)
        return inventory_module_at(inventory, inventory->core->entry);
    return inventory->modules.count && !inventory->program_mismatch
               ? inventory->modules.items->loaded
               : NULL;
}

bool inventory_take(struct inventory *inventory, struct error *error)
{
    const struct core_file *core = inventory->core;
    if (inventory->program_path && !program_of(inventory) && !take_program(inventory, error))
        return false;
    if (is_new(inventory, core->vdso_address))
        take_vdso(inventory);
    for (size_t i = 0; i < core->files.count; i++)
        if (core->files.items[i].offset == 0 && is_new(inventory, core->files.items[i].start))
            take_mapped_file(inventory, &core->files.items[i]);
    size_t count = 0;
    const struct module *program = program_of(inventory);
    const struct core_segment *code = core_segment_at(core, core->entry);
    if (code && inventory->program_mismatch && is_new(inventory, core->entry))
        add_absent(inventory, inventory->program_path, inventory->program_mismatch, code->start,
                   code->end);
    const struct linked_object *objects =
        core->files.count || !program
            ? NULL
            : link_map_read(core, program, inventory->arena, CAPTURE_MODULE_LIMIT, &count);
    for (size_t i = 0; i < count; i++)
        if (is_new(inventory, objects[i].dynamic))
            take_linked(inventory, &objects[i]);
    return inventory->modules.count + inventory->absent.count < CAPTURE_MODULE_LIMIT ||
           FAIL_AT(error, (struct place){.file = inventory->core_path},
                   "the process had %d modules or more, which is the limit", CAPTURE_MODULE_LIMIT);
}
