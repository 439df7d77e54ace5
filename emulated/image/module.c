#include "emulated/image/module.h"

#include "support/alloc.h"

#include <stdlib.h>
#include <string.h>

static int by_name(const void *left, const void *right)
{
    const struct symbol *a = left;
    const struct symbol *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->address > b->address) - (a->address < b->address);
}

/** Among aliases, `qsort` comes before `__qsort`. */
static int by_address(const void *left, const void *right)
{
    const struct symbol *a = left;
    const struct symbol *b = right;
    if (a->address != b->address)
        return a->address < b->address ? -1 : 1;
    if (a->size != b->size)
        return a->size > b->size ? -1 : 1;
    size_t a_prefix = strspn(a->name, "_");
    size_t b_prefix = strspn(b->name, "_");
    return a_prefix != b_prefix ? (a_prefix < b_prefix ? -1 : 1) : strcmp(a->name, b->name);
}

void module_index_symbols(struct module *module, struct arena *arena, struct symbol *symbols,
                          size_t count)
{
    struct symbol *functions = arena_allocate(arena, count, sizeof *functions);
    qsort(symbols, count, sizeof *symbols, by_address);
    uint64_t covered = 0;
    module->function_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t end = symbols[i].address + (symbols[i].size ? symbols[i].size : 1);
        // A second entry point or a label inside a function belongs to that function.
        if (!symbols[i].is_function || symbols[i].address < covered || end < symbols[i].address)
            continue;
        functions[module->function_count++] = symbols[i];
        covered = end;
    }
    qsort(symbols, count, sizeof *symbols, by_name);
    module->functions = functions;
    module->symbols = symbols;
    module->symbol_count = count;
}

uint64_t module_file_offset(const struct module *module, uint64_t address, uint64_t size)
{
    for (size_t i = 0; i < module->segment_count; i++) {
        const struct segment *segment = &module->segments[i];
        uint64_t offset = address - segment->address;
        if (offset < segment->file_size && size <= segment->file_size - offset)
            return segment->file_offset + offset;
    }
    return UINT64_MAX;
}

void module_add_section(struct module *module, struct arena *arena, struct section section)
{
    struct section *sections = arena_allocate(arena, module->section_count + 1, sizeof *sections);
    for (size_t i = 0; i < module->section_count; i++)
        sections[i] = module->sections[i];
    sections[module->section_count++] = section;
    module->sections = sections;
}

const struct section *module_section(const struct module *module, const char *name)
{
    for (size_t i = 0; i < module->section_count; i++)
        if (strcmp(module->sections[i].name, name) == 0)
            return &module->sections[i];
    return NULL;
}

const struct symbol *module_symbols(const struct module *module, const char *name, size_t *count)
{
    size_t low = 0;
    for (size_t high = module->symbol_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(module->symbols[middle].name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *count = 0;
    while (low + *count < module->symbol_count &&
           strcmp(module->symbols[low + *count].name, name) == 0)
        ++*count;
    return *count ? &module->symbols[low] : NULL;
}

const struct symbol *module_function_at(const struct module *module, uint64_t address)
{
    size_t low = 0;
    for (size_t high = module->function_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (module->functions[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == 0)
        return NULL;
    const struct symbol *function = &module->functions[low - 1];
    uint64_t offset = address - function->address;
    return offset < function->size || offset == 0 ? function : NULL;
}

const struct container *container_of_file(const void *start, size_t size)
{
    static const struct container *const containers[] = {&elf_container, &pe_container};
    for (size_t i = 0; i < COUNT_OF(containers); i++)
        if (containers[i]->recognises(start, size))
            return containers[i];
    return NULL;
}

uint64_t module_pointer_to(const struct module *module, uint64_t pc)
{
    uint64_t mask = module->arch->mode_mask;
    size_t low = 0;
    for (size_t high = module->mode_mark_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if ((module->mode_marks[middle] & ~mask) <= pc)
            low = middle + 1;
        else
            high = middle;
    }
    return module->mode_mark_count ? pc | (module->mode_marks[low ? low - 1 : 0] & mask) : pc;
}
