/* .eh_frame and .eh_frame_hdr, which every ELF module has. */
#include "emulated/synth/cfi_entries.h"
#include "emulated/synth/cfi_writer.h"
#include "emulated/synth/exception_data.h"
#include "emulated/synth/table_writer.h"
#include "support/endian.h"
#include "tables/dwarf/constants.h"
#include "truestack.h"

#include <stdlib.h>

enum {
    CIE_ID = 0,
    HEADER_VERSION = 1,
    /** Of a length, an offset or a count. */
    FIELD_SIZE = 4,
    /** In an FDE, after its length and the way to its CIE. */
    FIRST_ADDRESS_OFFSET = 2 * FIELD_SIZE,
};

/** An entry of the search table. */
struct fde {
    uint64_t code;
    /** It lies `offset` bytes into this section of an object, or else into the file. */
    const struct object_section *section;
    size_t offset;
};

struct table {
    VECTOR(struct fde) fdes;
};

static bool is_in_eh_frame(const struct routine *routine)
{
    return routine->fde != FDE_NONE && !(routine->dialect & DIALECT(DEBUG_FRAME));
}

static void add_own_entries(struct unit *unit, struct table *table, uint64_t exception_data)
{
    struct cfi_entries entries = {unit, &unit->code.text, .exception_data = exception_data};
    cfi_entries_add_cie(&entries, FDE_ORDINARY, 0);
    for (size_t i = 0; i < unit->routines.count; i++) {
        const struct routine *routine = routine_in_fde_order(unit, i);
        if (is_in_eh_frame(routine))
            *VECTOR_ADD(&table->fdes) = (struct fde){routine->start - routine->lead, NULL,
                                                     cfi_entries_add_fde(&entries, routine)};
    }
    free(entries.cies.items);
}

/** The object's .eh_frame, if it belongs in this module's; or NULL. */
static struct object_section *assembled_frames(const struct unit *unit, size_t function)
{
    const struct plan *plan = unit->plan;
    const struct object *object = &plan->objects[function];
    if (!unit_holds(unit, function) ||
        !module_has_tables(module_description(plan->program, unit->index)) ||
        plan->program->functions[function].unwind_info != UNWIND_INFO_FULL)
        return NULL;
    for (size_t i = 0; i < object->section_count; i++)
        if (object->sections[i].role == ROLE_FRAMES)
            return &object->sections[i];
    return NULL;
}

/** The code that an assembled FDE covers is the target of the relocation of its first address. */
static bool find_assembled_entries(struct table *table, const struct object *object,
                                   const struct object_section *section, bool big_endian)
{
    const struct object_relocation *next = object->relocations;
    const struct object_relocation *end = next + object->relocation_count;
    for (size_t at = 0; at < section->size;) {
        size_t left = section->size - at;
        size_t length =
            left < FIELD_SIZE ? 0 : load_word(section->bytes + at, FIELD_SIZE, big_endian);
        if (length < FIELD_SIZE || length > left - FIELD_SIZE)
            return false;
        if (load_word(section->bytes + at + FIELD_SIZE, FIELD_SIZE, big_endian) != CIE_ID) {
            while (next < end &&
                   (next->section != section || next->offset != at + FIRST_ADDRESS_OFFSET))
                next++;
            const struct object_section *code = next < end ? next->symbol->section : NULL;
            if (!code || !code->address)
                return false;
            *VECTOR_ADD(&table->fdes) = (struct fde){
                code->address + next->symbol->value + (uint64_t)next->addend, section, at};
        }
        at += FIELD_SIZE + length;
    }
    return true;
}

static int by_code(const void *left, const void *right)
{
    const struct fde *a = left;
    const struct fde *b = right;
    if (a->code != b->code)
        return a->code < b->code ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/** Where .eh_frame_hdr and its table are in the file. */
struct header {
    size_t offset;
    size_t table;
    /** Of each half of an entry; 0 if there is no table. */
    size_t field_size;
};

/** Of the address of .eh_frame, and without the sign and the base, of the count. */
static uint8_t head_encoding(const struct unit *unit, uint64_t dialect, size_t fde_count)
{
    if (dialect & DIALECT(WIDE_INDEX))
        return DW_EH_PE_pcrel | DW_EH_PE_sdata8;
    if (dialect & DIALECT(EMPTY_INDEX))
        return DW_EH_PE_pcrel | DW_EH_PE_sdata4;
    if (dialect & DIALECT(ABSPTR) && !unit->elf.place.is_position_independent)
        return DW_EH_PE_absptr;
    bool is_near = (fde_count + 1) * 2 * FIELD_SIZE <= INT16_MAX;
    return DW_EH_PE_pcrel |
           (dialect & DIALECT(SDATA2) && is_near ? DW_EH_PE_sdata2 : DW_EH_PE_sdata4);
}

/** Leaves room for the table. */
static struct header add_header(struct unit *unit, uint64_t dialect, size_t fde_count)
{
    struct bytes *file = &unit->code.text;
    struct cfi_writer writer = {file, unit->code.arch, .origin = unit->code.origin};
    bool has_table = !(dialect & DIALECT(EMPTY_INDEX));
    uint8_t encoding = head_encoding(unit, dialect, fde_count);
    uint8_t count_encoding = encoding & DW_EH_PE_FORMAT_MASK & ~DW_EH_PE_signed;
    uint8_t format = dialect & DIALECT(WIDE_INDEX) ? DW_EH_PE_sdata8 : DW_EH_PE_sdata4;
    size_t head_size = FIELD_SIZE + 2 * cfi_encoded_size(&writer, encoding);
    // This leaves no gap between a table and .eh_frame.
    bytes_pad_to(file, round_up(file->size + head_size, sizeof(uint64_t)) - head_size);
    elf_begin_section(&unit->elf, SECTION_EH_FRAME_HDR, NULL);
    struct header header = {file->size, file->size + head_size,
                            has_table ? cfi_encoded_size(&writer, format) : 0};
    size_t frames = header.table + 2 * fde_count * header.field_size;
    cfi_put_byte(&writer, HEADER_VERSION);
    cfi_put_byte(&writer, encoding);
    cfi_put_byte(&writer, has_table ? count_encoding : DW_EH_PE_omit);
    cfi_put_byte(&writer, has_table ? DW_EH_PE_datarel | format : DW_EH_PE_omit);
    cfi_put_pointer(&writer, encoding, unit->code.origin + frames);
    if (has_table) {
        cfi_put_encoded(&writer, count_encoding, fde_count);
        bytes_pad_to(file, frames);
    }
    elf_end_section(&unit->elf);
    return header;
}

/** A link without crtend.o has none, but a reader with no index may need it. */
static bool has_terminator(const struct module_description *module)
{
    return !(module->dialect & DIALECT(NO_AUGMENTATION)) || module->dialect & DIALECT_INDEXES ||
           module->is_registered;
}

static void fill_table(struct code *code, struct header header, struct table *table)
{
    size_t size = header.field_size;
    if (table->fdes.count)
        qsort(table->fdes.items, table->fdes.count, sizeof *table->fdes.items, by_code);
    for (size_t i = 0; size && i < table->fdes.count; i++) {
        const struct fde *fde = &table->fdes.items[i];
        size_t at = header.table + 2 * i * size;
        size_t offset = fde->offset + (fde->section ? fde->section->file_offset : 0);
        bytes_set_word(&code->text, at, size, fde->code - (code->origin + header.offset));
        bytes_set_word(&code->text, at + size, size, offset - header.offset);
    }
}

/** `table` has the assembled FDEs. */
static void write_sections(struct unit *unit, struct table *table)
{
    const struct module_description *module = module_description(unit->plan->program, unit->index);
    uint64_t exception_data = exception_data_write(unit);
    size_t fde_count = table->fdes.count;
    for (size_t i = 0; i < unit->routines.count; i++)
        fde_count += is_in_eh_frame(&unit->routines.items[i]);
    struct header header = {0};
    if (!(module->dialect & DIALECT(NO_INDEX)))
        header = add_header(unit, module->dialect, fde_count);

    elf_begin_section(&unit->elf, SECTION_EH_FRAME, NULL);
    add_own_entries(unit, table, exception_data);
    for (size_t i = 0; i < unit->plan->program->function_count; i++) {
        struct object_section *section = assembled_frames(unit, i);
        if (section)
            unit_place(unit, section);
    }
    if (has_terminator(module))
        bytes_add_word(&unit->code.text, FIELD_SIZE, 0);
    elf_end_section(&unit->elf);
    fill_table(&unit->code, header, table);
}

static bool write_tables(struct unit *unit, struct error *error)
{
    struct table table = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < unit->plan->program->function_count; i++) {
        const struct object *object = &unit->plan->objects[i];
        const struct object_section *section = assembled_frames(unit, i);
        ok = !section ||
             find_assembled_entries(&table, object, section, unit->code.arch->big_endian) ||
             FAIL_AT(
                 error, object->source->place,
                 "each entry of this function's .eh_frame must be whole, and cover its own code");
    }
    if (ok)
        write_sections(unit, &table);
    free(table.fdes.items);
    return ok;
}

const struct table_writer dwarf_writer = {
    .words = (const char *const[]){"dwarf", NULL},
    .reads = TRUESTACK_READS_EH_FRAME | TRUESTACK_READS_DEBUG_FRAME,
    .only_tag = "only_dwarf",
    .write = write_tables,
};
