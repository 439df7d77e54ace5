#include "emulated/library/module_table.h"

#include "support/bytes.h"

enum {
    WORD_SIZE = 8,
    HEADER_VERSION = 1,
    DW_EH_PE_udata8 = 0x04,
    DW_EH_PE_omit = 0xff,
};

static uint64_t section_address(const struct module *module, const char *name)
{
    const struct section *section = module_section(module, name);
    return section ? section->address : 0;
}

/**
 * An entry ends with an .eh_frame_hdr that has no search table. It stands in where the module has
 * none, as `gcc -static` programs do, which register their .eh_frame as they start.
 */
static void add_entry(struct bytes *table, uint64_t table_address, const struct module *module)
{
    uint64_t header = section_address(module, ".eh_frame_hdr");
    uint64_t frames = section_address(module, ".eh_frame");
    const uint64_t words[] = {module->start, module->end, module->load_bias,
                              module->headers_address,
                              module->headers_address ? module->header_count : 0};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        bytes_add_word(table, WORD_SIZE, words[i]);
    uint64_t stand_in = table_address + table->size + WORD_SIZE;
    bytes_add_word(table, WORD_SIZE, header || !frames ? header : stand_in);
    const uint8_t encodings[] = {HEADER_VERSION, DW_EH_PE_udata8, DW_EH_PE_omit, DW_EH_PE_omit};
    bytes_add(table, encodings, sizeof encodings);
    bytes_add_word(table, WORD_SIZE, frames);
    bytes_pad_to(table, round_up(table->size, WORD_SIZE));
}

static void write_table(struct engine *engine, const struct symbol *symbol, struct bytes *table)
{
    if (table->size <= symbol->size)
        memory_write(engine->guest->map, &engine->guest->journal, symbol->address, table->data,
                     table->size);
    bytes_deinit(table);
}

/** What to pass to __register_frame(). */
static void write_registered_frames(struct engine *engine, const struct image *guest,
                                    const struct memory_map *guest_map)
{
    const struct symbol *symbol = image_symbol(engine->guest->image, "truestack_registered_frames");
    if (!symbol)
        return;
    struct bytes table = {.big_endian = engine->arch->big_endian};
    for (size_t i = 0; i < guest->module_count; i++) {
        const struct module *module = &guest->modules[i];
        if (module->jit_entry && memory_module_at(guest_map, module->start) == module)
            bytes_add_word(&table, WORD_SIZE, section_address(module, ".eh_frame"));
    }
    bytes_add_word(&table, WORD_SIZE, 0);
    write_table(engine, symbol, &table);
}

void module_table_write(struct engine *engine, const struct image *guest,
                        const struct memory_map *guest_map)
{
    write_registered_frames(engine, guest, guest_map);
    const struct symbol *symbol = image_symbol(engine->guest->image, "truestack_modules");
    if (!symbol)
        return;
    struct bytes table = {.big_endian = engine->arch->big_endian};
    for (size_t i = 0; i < guest->module_count; i++) {
        const struct module *module = &guest->modules[i];
        if (!module->is_anonymous && memory_module_at(guest_map, module->start) == module)
            add_entry(&table, symbol->address, module);
    }
    for (size_t i = 0; i < engine->guest->image->module_count; i++)
        add_entry(&table, symbol->address, &engine->guest->image->modules[i]);
    // An entry whose start and end are 0 is the last.
    bytes_pad_to(&table, table.size + 2UL * WORD_SIZE);
    write_table(engine, symbol, &table);
}
