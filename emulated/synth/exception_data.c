#include "emulated/synth/exception_data.h"

#include "emulated/synth/cfi_writer.h"
#include "tables/dwarf/constants.h"

/** Offsets count from the start of the FDE. A `pad` of 0 lets an exception pass. */
static void put_call_site(const struct cfi_writer *writer, uint64_t start, uint64_t end,
                          uint64_t pad)
{
    if (start == end)
        return;
    cfi_put_uleb(writer, start);
    cfi_put_uleb(writer, end - start);
    cfi_put_uleb(writer, pad);
    cfi_put_uleb(writer, 0); // No action: the pad is a cleanup.
}

/** In the form that __gcc_personality_v0 and __gxx_personality_v0 read. */
static void add_lsda(struct bytes *file, const struct routine *routine)
{
    uint64_t base = routine->start - routine->lead;
    struct call_site site =
        routine->call_site.pad ? routine->call_site : (struct call_site){base, base, base};
    struct bytes sites = {0};
    struct cfi_writer writer = {.out = &sites};
    put_call_site(&writer, 0, site.start - base, 0);
    put_call_site(&writer, site.start - base, site.end - base, site.pad - base);
    put_call_site(&writer, site.end - base, routine->end - base, 0);

    writer.out = file;
    cfi_put_byte(&writer, DW_EH_PE_omit); // Pads count from the start too.
    cfi_put_byte(&writer, DW_EH_PE_omit); // There is no table of types.
    cfi_put_byte(&writer, DW_EH_PE_uleb128);
    cfi_put_uleb(&writer, sites.size);
    bytes_add(file, sites.data, sites.size);
    bytes_deinit(&sites);
}

uint64_t exception_data_write(struct unit *unit)
{
    bool is_needed = false;
    for (size_t i = 0; i < unit->routines.count; i++)
        is_needed |= (unit->routines.items[i].dialect & (PERSONALITIES | DIALECT(LSDA))) != 0;
    if (!is_needed)
        return 0;
    elf_begin_section(&unit->elf, SECTION_EXCEPTION_DATA, NULL);
    for (size_t i = 0; i < unit->routines.count; i++) {
        struct routine *routine = &unit->routines.items[i];
        if (routine->dialect & DIALECT(LSDA)) {
            routine->lsda = code_address(&unit->code);
            add_lsda(&unit->code.text, routine);
        }
    }
    code_align(&unit->code, unit->code.arch->word_size);
    uint64_t address = code_address(&unit->code);
    bytes_add_word(&unit->code.text, unit->code.arch->word_size, personality_of(unit));
    elf_end_section(&unit->elf);
    return address;
}
