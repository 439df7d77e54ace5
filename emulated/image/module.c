#include "emulated/image/module.h"

#include <string.h>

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
