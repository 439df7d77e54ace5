/* Any bytes as a linked ELF file. What is accepted must keep the promises of module.h. */
#include "target.h"
#include "touch.h"

#include "emulated/image/image.h"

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

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct arena arena = {0};
    struct module module;
    struct error error;
    if (module_read_elf(&module, &arena, "input", bytes, size, default_layout.pie_bias, &error)) {
        check_contents(&module);
        check_symbols(&module);
    }
    arena_deinit(&arena);
    return 0;
}
