#include "emulated/library/library.h"

#include "emulated/image/debug_file.h"
#include "emulated/library/binding.h"

#include <stdlib.h>
#include <string.h>

enum {
    IMPORT_LIMIT = 24576,
    IMPORTS_DEPTH = IMPORT_LIMIT * IMPORT_SPACING,
};

bool library_open(struct library *library, const char *path, struct error *error)
{
    *library = (struct library){.path = path};
    return linkage_read(&library->linkage, &library->arena, path, error) &&
           (!library->linkage.is_archive ||
            FAIL_AT(error, (struct place){.file = path},
                    "an archive; take an object out of it with `ar x`"));
}

bool library_open_shared(struct library *library, const char *path, struct error *error)
{
    *library = (struct library){.path = path};
    struct linkage *linkage = &library->linkage;
    struct file_view file;
    if (!linkage_read(linkage, &library->arena, path, error))
        return false;
    library->is_linked = linkage->is_object;
    if (!library->is_linked)
        return true;
    if (!link_object(library, LINK_SHARED, &file, error))
        return false;
    linkage_deinit(linkage);
    return linkage_parse(linkage, &library->arena, path, file.bytes, file.size, error);
}

void library_deinit(struct library *library)
{
    dependencies_unload(library);
    linkage_deinit(&library->linkage);
    free((void *)library->unbound.items);
    arena_deinit(&library->arena);
}

bool bind_to_nothing(struct library *library, const char *name, uint64_t *address,
                     struct error *error)
{
    if (library->unbound.count == IMPORT_LIMIT)
        return FAIL_AT(error, (struct place){.file = library->path}, "more than %d imports",
                       IMPORT_LIMIT);
    *address = library->base - IMPORTS_DEPTH + library->unbound.count * IMPORT_SPACING;
    *VECTOR_ADD(&library->unbound) = arena_string(&library->image->arena, name);
    library->image->imports = (struct imports){library->base - IMPORTS_DEPTH,
                                               library->unbound.items, library->unbound.count};
    return true;
}

uint64_t library_given(const struct library *library, const char *name)
{
    const struct image *image = library->image;
    size_t count = 0;
    for (const struct module *module = image->modules;
         module < image->modules + image->module_count && module != library->module; module++) {
        const struct symbol *symbol = module_symbols(module, name, &count);
        if (symbol)
            return symbol->is_function ? module_pointer_to(module, symbol->address)
                                       : symbol->address;
    }
    return 0;
}

bool bind_import(struct library *library, size_t symbol, uint64_t *address, struct error *error)
{
    const struct linkage_symbol *import = &library->linkage.symbols.items[symbol];
    uint64_t real = dependencies_find(library, import->name);
    uint64_t given = library_given(library, import->name);
    uint64_t *binding = &library->bindings[symbol];
    bool ok = true;
    if (real)
        *binding = real;
    else if (given)
        *binding = given;
    else if (strcmp(import->name, "__stack_chk_guard") == 0)
        *binding = library->stack_guard;
    else if (!*binding && !import->is_weak)
        ok = bind_to_nothing(library, import->name, binding, error);
    *address = *binding;
    return ok;
}

/** Any symbol in .text shows how far the linker has moved that section. */
static uint64_t text_address(const struct linkage *object, const struct linkage *linked)
{
    for (size_t i = 0; i < object->symbols.count; i++) {
        const struct linkage_symbol *before = &object->symbols.items[i];
        const struct linkage_symbol *after =
            before->is_in_text && *before->name && *before->name != '$'
                ? linkage_definition(linked, before->name)
                : NULL;
        if (after)
            return after->value - before->value;
    }
    return 0;
}

static void forget_bindings(struct library *library)
{
    library->bindings =
        arena_allocate(&library->arena, library->linkage.symbols.count, sizeof *library->bindings);
}

static bool replace_by_linked(struct library *library, struct error *error)
{
    struct file_view file;
    if (!link_object(library, LINK_PROGRAM, &file, error))
        return false;
    struct linkage object = library->linkage;
    bool ok = linkage_parse(&library->linkage, &library->arena, library->path, file.bytes,
                            file.size, error);
    library->address_bias = text_address(&object, &library->linkage);
    linkage_deinit(&object);
    forget_bindings(library);
    return ok;
}

static bool add_module(struct library *library, struct error *error)
{
    struct image *image = library->image;
    const struct linkage *linkage = &library->linkage;
    struct module module;
    if (!module_read_elf(&module, &image->arena, library->path,
                         arena_copy(&image->arena, linkage->file, linkage->file_size),
                         linkage->file_size, library->base, error))
        return false;
    module_find_debug_file(&module, &image->arena, library->path, NULL);
    library->address_bias += module.load_bias;
    if (!image_add_module(image, &module, error))
        return false;
    library->module = &image->modules[image->module_count - 1];
    return true;
}

/** The names grow in a vector of the library's, which the image must outlive. */
static void hand_over_imports(struct library *library)
{
    struct imports *imports = &library->image->imports;
    if (library->unbound.count)
        imports->names = arena_copy(&library->image->arena, (const void *)library->unbound.items,
                                    library->unbound.count * sizeof *imports->names);
}

bool library_load(struct library *library, struct image *image, uint64_t base, struct error *error)
{
    library->image = image;
    library->base = base;
    library->stack_guard = base - LIBRARY_RESERVED_BELOW;
    forget_bindings(library);
    dependencies_load(library);
    bool ok = (!library->linkage.is_object || replace_by_linked(library, error)) &&
              add_module(library, error) &&
              (!library->dependencies || dependencies_add_to_image(library, error)) &&
              relocate(library, error);
    hand_over_imports(library);
    return ok;
}

static bool is_stripped(const struct linkage *linkage)
{
    for (size_t i = 0; i < linkage->symbols.count; i++)
        if (linkage->symbols.items[i].is_local && *linkage->symbols.items[i].name)
            return false;
    return !linkage->is_object;
}

static bool refuse_name(const struct library *library, const char *name, struct error *error)
{
    if (linkage_imports(&library->linkage, name))
        return FAIL(error, "%s does not define '%s', but imports it", library->path, name);
    if (strchr(name, '@'))
        return FAIL(error, "leave the version out of '%s'; for an old version, give its address",
                    name);
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < library->module->symbol_count; i++)
        suggestion_offer(&suggestion, library->module->symbols[i].name);
    return FAIL(error, "%s%s has no symbol '%s'%s", library->path,
                is_stripped(&library->linkage)
                    ? " is stripped, so what it does not export must be given by address. It"
                    : "",
                name, suggestion_text(&suggestion));
}

bool library_find(struct library *library, const char *name, uint64_t *address, struct error *error)
{
    const struct linkage_symbol *symbol = linkage_definition(&library->linkage, name);
    if (!symbol)
        return refuse_name(library, name, error);
    size_t count = 0;
    module_symbols(library->module, name, &count);
    if (symbol->is_local && count > 1)
        return FAIL(error, "%s has %zu local symbols called '%s'; give an address", library->path,
                    count, name);
    *address = symbol->value + library->module->load_bias;
    bool ok = !symbol->is_indirect || run_resolvers(library, address, 1, error);
    hand_over_imports(library);
    return ok;
}
