#include "search_table.h"

#include "support/alloc.h"
#include "support/endian.h"
#include "tables/dwarf/cfi.h"
#include "tables/dwarf/constants.h"

#include <stdlib.h>

/** In the kernel's part of the address space, where a guest has nothing. */
static uint64_t spare_address(const struct truestack_target *target)
{
    return target->word_size == sizeof(uint64_t) ? UINT64_C(0xffffa00000000000) : 0xe0000000;
}

enum {
    HEADER_VERSION = 1,
    HEADER_COUNT_OFFSET = 8,
    HEADER_SIZE = 12,
};

static bool find_in_header(struct search_table *table, const struct truestack_target *target)
{
    // The encodings that linkers use, the last being the only one that libunwind can search.
    static const uint8_t usual_start[] = {HEADER_VERSION, DW_EH_PE_pcrel | DW_EH_PE_sdata4,
                                          DW_EH_PE_udata4, DW_EH_PE_datarel | DW_EH_PE_sdata4};
    struct truestack_span header;
    if (!table->module->find_section(table->module, ".eh_frame_hdr", &header) || !header.bytes ||
        header.length < HEADER_SIZE || memcmp(header.bytes, usual_start, sizeof(usual_start)) != 0)
        return false;
    table->base = header.address;
    table->address = header.address + HEADER_SIZE;
    table->count = load_word(header.bytes + HEADER_COUNT_OFFSET, 4, target->big_endian);
    return true;
}

static void supply(struct search_table *table, const struct truestack_target *target)
{
    struct truestack_span eh_frame;
    if (!table->module->find_section(table->module, ".eh_frame", &eh_frame) || !eh_frame.bytes)
        return;
    struct cfi_sections sections = {.eh_frame = {eh_frame.bytes, eh_frame.length, eh_frame.address},
                                    .load_bias = table->module->load_bias};
    struct unwind_abi abi = unwind_abi_of((struct unwind_facts){
        target->arch, target->big_endian, target->sp_register, target->link_register,
        target->callee_saved, target->callee_saved_count, target->word_size});
    struct cfi_table *cfi = cfi_table_create(&abi, &sections);
    const struct cfi_fde *fdes = cfi_table_eh_frame_index(cfi, &table->count);

    table->base = eh_frame.address;
    table->address = spare_address(target);
    table->supplied = allocate(table->count, sizeof(struct search_entry));
    for (size_t i = 0; i < table->count; i++) {
        table->supplied[i].start = (int32_t)(fdes[i].function.start - table->base);
        table->supplied[i].fde = (int32_t)fdes[i].offset;
    }
    cfi_table_destroy(cfi);
}

void search_table_init(struct search_table *table, const struct truestack_target *target,
                       const struct truestack_module *module)
{
    *table = (struct search_table){
        .module = module, .big_endian = target->big_endian, .word_size = target->word_size};
    if (!find_in_header(table, target))
        supply(table, target);
}

void search_table_deinit(struct search_table *table)
{
    free(table->supplied);
}
