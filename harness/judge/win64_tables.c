#include "harness/judge/win64_tables.h"

static struct win64_table table_of(const struct module *module)
{
    return (struct win64_table){module->start, module->function_table,
                                module->function_table_count};
}

enum cfi_lookup win64_row(const struct module *module, const struct unwind_memory *memory,
                          uint64_t pc, bool interrupted, struct win64_row *row)
{
    struct win64_table table = table_of(module);
    return module_has_function_table(module) ? win64_frame_row(&table, memory, pc, interrupted, row)
                                             : CFI_NO_FDE;
}

static bool read_module(void *context, uint64_t address, void *buffer, size_t length)
{
    const struct module *module = context;
    for (size_t i = 0; i < module->segment_count; i++) {
        const struct segment *segment = &module->segments[i];
        uint64_t offset = address - segment->address;
        if (offset < segment->file_size && length <= segment->file_size - offset) {
            memcpy(buffer, module->file + segment->file_offset + offset, length);
            return true;
        }
    }
    return false;
}

struct unwind_memory module_memory(const struct module *module)
{
    return (struct unwind_memory){.context = (void *)module, .read = read_module};
}

bool win64_function(const struct module *module, uint64_t pc, struct cfi_range *function)
{
    struct win64_table table = table_of(module);
    struct unwind_memory memory = module_memory(module);
    struct win64_entry entry;
    // An indirect entry leads to one that lies elsewhere.
    if (win64_find_entry(&table, &memory, pc, &entry) != CFI_FOUND ||
        pc - table.base < entry.begin || pc - table.base >= entry.end)
        return false;
    *function = (struct cfi_range){table.base + entry.begin, table.base + entry.end};
    return true;
}
