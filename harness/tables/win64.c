/* Windows x64's function tables. The `table` is the module itself. */
#include "harness/tables/table_format.h"

#include <string.h>

static struct win64_table table_of(const struct module *module)
{
    return (struct win64_table){module->start, module->function_table,
                                module->function_table_count};
}

static bool read_module(void *context, uint64_t address, void *buffer, size_t length)
{
    const struct module *module = context;
    uint64_t offset = module_file_offset(module, address, length);
    return offset != UINT64_MAX && memcpy(buffer, module->file + offset, length);
}

static enum cfi_lookup find_row(void *module, struct table_query query, struct table_row *found)
{
    struct win64_table table = table_of(module);
    struct unwind_memory file = {.context = module, .read = read_module};
    found->row = &found->storage.row;
    return module_has_function_table(module)
               ? win64_frame_row(&table, query.memory ? query.memory : &file, query.pc,
                                 query.interrupted, &found->storage)
               : CFI_NO_FDE;
}

static bool find_range(void *module, uint64_t pc, struct cfi_range *function)
{
    struct win64_table table = table_of(module);
    struct unwind_memory memory = {.context = module, .read = read_module};
    struct win64_entry entry;
    // An indirect entry leads to one that lies elsewhere.
    if (win64_find_entry(&table, &memory, pc, &entry) != CFI_FOUND ||
        pc - table.base < entry.begin || pc - table.base >= entry.end)
        return false;
    *function = (struct cfi_range){table.base + entry.begin, table.base + entry.end};
    return true;
}

static uint32_t needs(const struct module *module)
{
    (void)module;
    return TRUESTACK_READS_WINDOWS_TABLES;
}

static void *open_table(const struct module *module, const struct unwind_abi *abi)
{
    (void)abi;
    return (void *)module;
}

const struct table_format win64_format = {
    .index_name = ".pdata",
    .container = &pe_container,
    .must_hold_at_return_address = true,
    .needs = needs,
    .open = open_table,
    .find_row = find_row,
    .find_range = find_range,
};
