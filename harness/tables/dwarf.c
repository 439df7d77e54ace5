/* .eh_frame and .debug_frame. */
#include "harness/tables/table_format.h"

static void *open_sections(const struct module *module, const struct unwind_abi *abi,
                           struct cfi_sections sections)
{
    sections.load_bias = module->load_bias;
    sections.text_base = table_section(module, ".text").address;
    sections.data_base = table_section(module, ".got").address;
    return cfi_table_create(abi, &sections);
}

static void *open_eh_frame(const struct module *module, const struct unwind_abi *abi)
{
    return open_sections(
        module, abi,
        (struct cfi_sections){.eh_frame = table_section(module, ".eh_frame"),
                              .eh_frame_hdr = table_section(module, ".eh_frame_hdr")});
}

static void *open_debug_frame(const struct module *module, const struct unwind_abi *abi)
{
    return open_sections(
        module, abi, (struct cfi_sections){.debug_frame = table_section(module, ".debug_frame")});
}

static void close_table(void *table)
{
    cfi_table_destroy(table);
}

static uint32_t eh_frame_needs(const struct module *module)
{
    return TRUESTACK_READS_EH_FRAME | (module->jit_entry ? TRUESTACK_READS_REGISTERED_DWARF : 0U);
}

static uint32_t debug_frame_needs(const struct module *module)
{
    const struct section *section = module_section(module, ".debug_frame");
    return TRUESTACK_READS_DEBUG_FRAME | (section && section->is_zstd ? TRUESTACK_READS_ZSTD : 0U) |
           (module->debug_path ? TRUESTACK_READS_DEBUG_FILES : 0U);
}

static enum cfi_lookup find_row(void *table, struct table_query query, struct table_row *found)
{
    uint64_t pc = query.pc - !query.interrupted;
    enum cfi_lookup lookup = cfi_table_row(table, pc, &found->row);
    if (lookup == CFI_WRONG_INDEX)
        found->index_fault = cfi_table_index_fault(table, pc);
    return lookup;
}

static bool find_range(void *table, uint64_t pc, struct cfi_range *range)
{
    return cfi_table_function(table, pc, range);
}

const struct table_format eh_frame_format = {
    .index_name = ".eh_frame_hdr",
    .container = &elf_container,
    .needs = eh_frame_needs,
    .open = open_eh_frame,
    .close = close_table,
    .find_row = find_row,
    .find_range = find_range,
};

const struct table_format debug_frame_format = {
    .index_name = ".debug_frame",
    .container = &elf_container,
    .needs = debug_frame_needs,
    .open = open_debug_frame,
    .close = close_table,
    .find_row = find_row,
    .find_range = find_range,
};
