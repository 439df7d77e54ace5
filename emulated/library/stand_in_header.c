#include "emulated/library/stand_in_header.h"

#include "emulated/engine/address_space.h"
#include "support/endian.h"
#include "tables/dwarf/cfi.h"
#include "tables/dwarf/constants.h"

enum {
    HEADER_VERSION = 1
};

void write_stand_in_header(const struct driver *driver, struct stand_in_header *header,
                           uint64_t eh_frame)
{
    *header = (struct stand_in_header){
        .encodings = {HEADER_VERSION, DW_EH_PE_udata8, DW_EH_PE_omit, DW_EH_PE_omit}};
    store_word(header->eh_frame, sizeof header->eh_frame, driver->image.arch->big_endian, eh_frame);
}

/** NULL if there is no room. */
static struct driver_fde *map_fdes(struct driver *driver, size_t count)
{
    struct engine *engine = &driver->process.engine;
    uint64_t start = driver_place(driver, DRIVER_FDES);
    uint64_t limit = driver_place(driver, DRIVER_END);
    uint64_t end = page_align_up(engine->arch, start + count * sizeof(struct driver_fde));
    return end <= limit && address_space_unmap(engine, start, limit)
               ? (struct driver_fde *)address_space_map(
                     engine, (struct mapping){start, end, ACCESS_READ, .name = ""})
               : NULL;
}

size_t list_fdes(struct driver *driver, const struct module *module)
{
    const struct arch *arch = driver->image.arch;
    const struct section *section = module_section(module, ".eh_frame");
    if (!section || !section->bytes)
        return 0;
    struct unwind_abi abi = unwind_abi_of(
        (struct unwind_facts){arch->name, arch->big_endian, arch->sp_register, arch->link_register,
                              arch->callee_saved, arch->callee_saved_count, arch->word_size});
    struct cfi_table *table = cfi_table_create(
        &abi, &(struct cfi_sections){.eh_frame = {section->bytes, section->size, section->address},
                                     .load_bias = module->load_bias});
    size_t count = 0;
    const struct cfi_fde *fdes = cfi_table_eh_frame_index(table, &count);
    struct driver_fde *listed = map_fdes(driver, count);
    for (size_t i = 0; listed && i < count; i++) {
        store_word(&listed[i].start, sizeof(uint64_t), arch->big_endian, fdes[i].function.start);
        store_word(&listed[i].end, sizeof(uint64_t), arch->big_endian, fdes[i].function.end);
        write_stand_in_header(driver, &listed[i].header, section->address + fdes[i].offset);
    }
    cfi_table_destroy(table);
    return listed ? count : 0;
}
