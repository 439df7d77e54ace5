#include "harness/host/guest_view.h"

#include "harness/host/target.h"
#include "support/file.h"
#include "support/shortage.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const struct module *module_of(const struct truestack_module *public)
{
    return ((const struct public_module *)public)->module;
}

static bool find_section(const struct truestack_module *public, const char *name,
                         struct truestack_span *span)
{
    const struct section *section = module_section(module_of(public), name);
    if (section)
        *span = (struct truestack_span){section->address, section->size, section->bytes};
    return section != NULL;
}

static bool find_symbol(const struct truestack_module *public, const char *name,
                        struct truestack_span *span)
{
    size_t count = 0;
    const struct symbol *symbol = module_symbols(module_of(public), name, &count);
    if (symbol)
        *span = (struct truestack_span){symbol->address, symbol->size, NULL};
    return symbol != NULL;
}

static void name_descriptor(char path[DESCRIPTOR_PATH_SIZE], int descriptor)
{
    snprintf(path, DESCRIPTOR_PATH_SIZE, "/proc/%ld/fd/%d", (long)getpid(), descriptor);
}

static void present_module(struct public_module *result, const struct module *module)
{
    result->module = module;
    result->descriptor = result->debug_descriptor = -1;
    result->public = (struct truestack_module){
        .size = sizeof result->public,
        .name = module->name,
        .path = result->path,
        .start = module->start,
        .end = module->end,
        .load_bias = module->load_bias,
        .build_id = module->build_id,
        .build_id_size = module->build_id_size,
        .file = module->file,
        .file_size = module->file_size,
        .find_section = find_section,
        .find_symbol = find_symbol,
        .debug_path = module->debug_path ? result->debug_path : NULL,
    };
}

static bool make_files(struct public_module *result, struct error *error)
{
    const struct module *module = result->module;
    result->debug_descriptor =
        module->debug_path ? open(module->debug_path, O_RDONLY | O_CLOEXEC) : -1;
    result->descriptor = memfd_create("module", MFD_CLOEXEC);
    name_descriptor(result->debug_path, result->debug_descriptor);
    name_descriptor(result->path, result->descriptor);
    return (result->descriptor >= 0 && (!module->debug_path || result->debug_descriptor >= 0) &&
            write_fully(result->descriptor, module->file, module->file_size)) ||
           fail_for_errno(error, "making a file for a module");
}

bool guest_view_init(struct guest_view *view, const struct image *image, struct error *error)
{
    const struct arch *arch = image_tracked_arch(image);
    *view = (struct guest_view){
        .image = image,
        .narrow_count = arch_whole_count(arch) - arch->wide_count,
    };
    view->target = target_of(arch, view->callee_saved);
    for (size_t number = 0; number < REGISTER_LIMIT; number++)
        view->has_register[number] =
            arch->registers[number].name && arch_dwarf_number(arch, (uint32_t)number) == number;
    for (size_t i = 0; i < arch_whole_count(arch); i++)
        view->callee_saved_slot[arch->callee_saved[i]] = (uint8_t)(i + 1);
    // Plug-ins keep pointers to these, so they must not move.
    view->modules = grow(NULL, &(size_t){0}, IMAGE_MODULE_LIMIT, sizeof *view->modules);
    return guest_view_update(view, error);
}

bool guest_view_update(struct guest_view *view, struct error *error)
{
    while (view->module_count < view->image->module_count) {
        const struct module *module = &view->image->modules[view->module_count];
        struct public_module *added = &view->modules[view->module_count++];
        present_module(added, module);
        // A library may be loaded at more addresses than we may have descriptors.
        const struct public_module *first = view->modules;
        while (first->module->file != module->file ||
               !first->module->debug_path != !module->debug_path)
            first++;
        if (first != added) {
            added->public.path = first->public.path;
            added->public.debug_path = first->public.debug_path;
            continue;
        }
        view->total_size += module->file_size;
        if (!make_files(added, error))
            return false;
    }
    return true;
}

void guest_view_deinit(struct guest_view *view)
{
    for (size_t i = 0; i < view->module_count; i++) {
        if (view->modules[i].descriptor >= 0)
            close(view->modules[i].descriptor);
        if (view->modules[i].debug_descriptor >= 0)
            close(view->modules[i].debug_descriptor);
    }
    free(view->modules);
}
