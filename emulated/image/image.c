#include "emulated/image/image.h"

#include "emulated/image/debug_file.h"
#include "emulated/image/foreign_file.h"
#include "emulated/image/vdso.h"
#include "support/alloc.h"
#include "support/file.h"
#include "support/printable.h"

#include <elf.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    PROGRAM_FILE_LIMIT = 1 << 30,
    /** Linux's usual limit. */
    PROGRAM_STACK_SIZE = 8 << 20,
};

// Stack, PIE and mappings lie above 4 GiB, so that an unwinder that cuts an address is caught.
static const struct layout wide_layout = {
    .module_base = 0x400000,
    .pie_bias = 0x5500000000,
    .vdso_address = 0x5fffff0000,
    .interpreter_bias = 0x5f00000000,
    .mmap_base = 0x6000000000,
    .stack_end = 0x7ff0000000,
    .stack_size = 256 << 10,
};

// The stack lies above 2 GiB, so that one that extends an address's sign is caught.
static const struct layout narrow_layout = {
    .module_base = 0x400000,
    .pie_bias = 0x10000000,
    .vdso_address = 0x3fff0000,
    .interpreter_bias = 0x3f000000,
    .mmap_base = 0x40000000,
    .stack_end = 0xbef00000,
    .stack_size = 256 << 10,
};

const struct layout *default_layout_of(const struct arch *arch)
{
    return arch->word_size == sizeof(uint64_t) ? &wide_layout : &narrow_layout;
}

bool image_load(struct image *image, const char *path, struct error *error)
{
    return image_load_at(image, path, NULL, error);
}

bool image_load_at(struct image *image, const char *path, const struct layout *layout,
                   struct error *error)
{
    *image = (struct image){0};
    struct module module;
    uint8_t *file = NULL;
    size_t size = 0;
    if (!file_read(&image->arena, path, PROGRAM_FILE_LIMIT, &file, &size, error))
        return false;
    bool is_pe = container_of_file(file, size) == &pe_container;
    const struct arch *arch = arch_of_elf_file(file, size);
    layout = layout ? layout : arch ? default_layout_of(arch) : &wide_layout;
    if (!(is_pe ? &pe_container : &elf_container)
             ->read(&module, &image->arena, path, file, size, is_pe ? 0 : layout->pie_bias, error))
        return false;

    struct place place = {.file = path};
    const char *system = is_pe ? NULL : foreign_system_name(file[EI_OSABI]);
    if (system)
        return FAIL_AT(error, place, "a program for %s; only Linux's system calls are run", system);
    if (module.needs && is_pe)
        return FAIL_AT(error, place,
                       "it imports from %.200s; link it with no libraries (-nostdlib or "
                       "/nodefaultlib), and return from its entry point",
                       module.needs);
    if (module.needs && !module.has_interpreter)
        return FAIL_AT(error, place,
                       "a library, not a program: it needs %.200s, and names no interpreter; "
                       "check one function with --call",
                       module.needs);
    if (!module.entry)
        return FAIL_AT(
            error, place,
            "it has no entry point, so it is not a program; check one function with --call");
    module_find_debug_file(&module, &image->arena, path, NULL);
    image->arch = module.arch;
    image->layout = *layout;
    image->layout.stack_size = PROGRAM_STACK_SIZE;
    return image_add_module(image, &module, error) && (is_pe || image_add_vdso(image, error));
}

bool image_add_module(struct image *image, const struct module *module, struct error *error)
{
    if (image->module_count == IMAGE_MODULE_LIMIT)
        return FAIL(error, "more than %d modules", IMAGE_MODULE_LIMIT);
    // Room for all is set aside at once, and costs nothing until it is written.
    if (!image->modules)
        image->modules = grow(NULL, &(size_t){0}, IMAGE_MODULE_LIMIT, sizeof *module);
    image->modules[image->module_count++] = *module;
    return true;
}

struct extra_stack image_add_stack(struct image *image, struct extra_stack stack)
{
    struct extra_stack *stacks =
        arena_allocate(&image->arena, image->stack_count + 1, sizeof *stacks);
    for (size_t i = 0; i < image->stack_count; i++)
        stacks[i] = image->stacks[i];
    image->stacks = stacks;
    return stacks[image->stack_count++] = stack;
}

void image_deinit(struct image *image)
{
    free((void *)image->generated.symbols.items);
    for (size_t i = 0; i < image->files.count; i++)
        file_view_close(image->files.items[i]);
    free(image->files.items);
    free(image->modules);
    arena_deinit(&image->arena);
    *image = (struct image){0};
}

size_t image_count_modules(const struct image *image, const struct container *container)
{
    size_t count = 0;
    for (size_t i = 0; i < image->module_count; i++)
        count += image->modules[i].container == container;
    return count;
}

const struct arch *image_tracked_arch(const struct image *image)
{
    for (size_t i = 0; i < image->module_count; i++)
        if (image->modules[i].convention->wider_arch)
            return image->modules[i].convention->wider_arch;
    return image->arch;
}

uint32_t image_unpreserved(const struct image *image)
{
    uint32_t registers = image->arch->convention.unpreserved;
    for (size_t i = 0; i < image->module_count; i++)
        registers |= image->modules[i].convention->unpreserved;
    return registers;
}

const struct function_note *image_note_at(const struct image *image, const struct module *module,
                                          uint64_t address)
{
    if (!module)
        return NULL;
    size_t index = (size_t)(module - image->modules);
    size_t low = 0;
    for (size_t high = image->note_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const struct function_note *note = &image->notes[middle];
        if (note->module < index || (note->module == index && note->end <= address))
            low = middle + 1;
        else
            high = middle;
    }
    bool is_found = low < image->note_count && image->notes[low].module == index &&
                    image->notes[low].start <= address;
    return is_found ? &image->notes[low] : NULL;
}

struct address_text image_describe(const struct image *image, uint64_t address)
{
    struct address_text result;
    snprintf(result.text, sizeof result.text, "0x%lx", address);
    const struct symbol *generated = generated_code_at(&image->generated, address);
    if (generated)
        snprintf(result.text, sizeof result.text, "%.170s+0x%lx", generated->name,
                 address - generated->address);
    for (size_t i = 0; i < image->module_count; i++) {
        const struct module *module = &image->modules[i];
        const struct symbol *function = module_function_at(module, address);
        if (function)
            snprintf(result.text, sizeof result.text, "%.170s+0x%lx", function->name,
                     address - function->address);
        else if (module->guest_path && module->start <= address && address < module->end)
            snprintf(result.text, sizeof result.text, "%.170s+0x%lx",
                     printable_name(module->name).text, address - module->load_bias);
    }
    return result;
}

const struct symbol *image_symbol(const struct image *image, const char *name)
{
    size_t count = 0;
    const struct symbol *symbol = NULL;
    for (size_t i = 0; i < image->module_count && !symbol; i++)
        symbol = module_symbols(&image->modules[i], name, &count);
    return symbol;
}

void image_suggest_symbol(const struct image *image, struct suggestion *suggestion)
{
    for (size_t i = 0; i < image->module_count; i++)
        for (size_t j = 0; j < image->modules[i].symbol_count; j++)
            suggestion_offer(suggestion, image->modules[i].symbols[j].name);
}

uint8_t *image_add_region(struct image *image, const char *name, uint64_t start, uint64_t size,
                          unsigned access)
{
    uint8_t *bytes = arena_allocate(&image->arena, size, 1);
    struct region region = {image->regions, name, start, size, access, bytes, NULL};
    image->regions = arena_copy(&image->arena, &region, sizeof region);
    return bytes;
}

const char *image_import_at(const struct image *image, uint64_t address)
{
    uint64_t index = (address - image->imports.start) / IMPORT_SPACING;
    return index < image->imports.count ? image->imports.names[index] : NULL;
}
