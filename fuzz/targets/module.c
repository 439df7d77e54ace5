#include "module.h"
#include "touch.h"

#include <stdlib.h>

static void check_contents(const struct module *module)
{
    touch(module->build_id, module->build_id_size);
    if (module->needs)
        touch_string(module->needs);
    for (size_t i = 0; i < module->segment_count; i++) {
        const struct segment *segment = &module->segments[i];
        touch(module->file + segment->file_offset, segment->file_size);
        if (segment->address < module->start ||
            segment->address + segment->memory_size > module->end)
            abort();
    }
    for (size_t i = 0; i < module->section_count; i++) {
        touch_string(module->sections[i].name);
        touch(module->sections[i].bytes, module->sections[i].size);
    }
}

static void check_symbols(const struct module *module)
{
    for (size_t i = 0; i < module->symbol_count; i++) {
        size_t count = 0;
        if (!module_symbols(module, module->symbols[i].name, &count))
            abort();
    }
    for (size_t i = 0; i < module->function_count; i++)
        if (module_function_at(module, module->functions[i].address) != &module->functions[i])
            abort();
}

void check_module(const struct module *module)
{
    check_contents(module);
    check_symbols(module);
}
