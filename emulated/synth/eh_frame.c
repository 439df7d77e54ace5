#include "emulated/synth/eh_frame.h"

#include "emulated/synth/cfi.h"
#include "support/endian.h"

#include <stdlib.h>
#include <string.h>

enum {
    DW_EH_PE_udata4 = 0x03,
    DW_EH_PE_sdata4 = 0x0b,
    DW_EH_PE_pcrel = 0x10,
    DW_EH_PE_datarel = 0x30,

    CIE_ID = 0,
    CIE_VERSION = 1,
    HEADER_VERSION = 1,
    /** Of a length, an offset or a count. */
    FIELD_SIZE = 4,
    /** In an FDE, after its length and the way to its CIE. */
    FIRST_ADDRESS_OFFSET = 2 * FIELD_SIZE,
    HEADER_SIZE = 3 * FIELD_SIZE,
    TABLE_ENTRY_SIZE = 2 * FIELD_SIZE,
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

static size_t begin_entry(struct bytes *file)
{
    bytes_add_word(file, FIELD_SIZE, 0);
    return file->size - FIELD_SIZE;
}

static void end_entry(struct bytes *file, size_t start)
{
    bytes_pad_to(file, round_up(file->size, WORD_SIZE)); // Zero is DW_CFA_nop.
    bytes_set_word(file, start, FIELD_SIZE, file->size - start - FIELD_SIZE);
}

/** Returns its offset. */
static size_t add_cie(struct unit *unit, enum fde_kind kind)
{
    static const char *const augmentations[FDE_KIND_COUNT] = {
        [FDE_ORDINARY] = "zR", [FDE_SIGNAL] = "zRS", [FDE_B_KEY] = "zRB"};
    struct bytes *file = &unit->code.text;
    const struct arch *arch = unit->code.arch;
    size_t start = begin_entry(file);
    bytes_add_word(file, FIELD_SIZE, CIE_ID);
    bytes_add_word(file, 1, CIE_VERSION);
    bytes_add(file, augmentations[kind], strlen(augmentations[kind]) + 1);
    bytes_add_uleb(file, arch->frames->code_alignment);
    bytes_add_sleb(file, CFI_DATA_ALIGNMENT);
    bytes_add_word(file, 1,
                   kind == FDE_SIGNAL ? unit->plan->program->trampoline->return_column
                                      : arch->frames->return_column);
    bytes_add_uleb(file, 1); // The size of the augmentation data.
    bytes_add_word(file, 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4);
    if (kind != FDE_SIGNAL)
        cfi_add_entry_rules(file, arch);
    end_entry(file, start);
    return start;
}

/** Returns its offset. */
static size_t add_fde(struct code *code, size_t cie, const struct routine *routine)
{
    struct bytes *file = &code->text;
    size_t start = begin_entry(file);
    bytes_add_word(file, FIELD_SIZE, file->size - cie);
    bytes_add_word(file, FIELD_SIZE, routine->start - code_address(code));
    bytes_add_word(file, FIELD_SIZE, routine->end - routine->start);
    bytes_add_uleb(file, 0); // The size of the augmentation data.
    if (routine->rules_end > routine->rules_start)
        bytes_add(file, code->rules.data + routine->rules_start,
                  routine->rules_end - routine->rules_start);
    end_entry(file, start);
    return start;
}

static void add_own_entries(struct unit *unit, struct table *table)
{
    size_t cies[FDE_KIND_COUNT] = {[FDE_ORDINARY] = add_cie(unit, FDE_ORDINARY)};
    for (size_t i = 0; i < unit->routines.count; i++) {
        const struct routine *routine = &unit->routines.items[i];
        if (routine->fde == FDE_NONE)
            continue;
        if (!cies[routine->fde])
            cies[routine->fde] = add_cie(unit, routine->fde);
        size_t offset = add_fde(&unit->code, cies[routine->fde], routine);
        *VECTOR_ADD(&table->fdes) = (struct fde){routine->start, NULL, offset};
    }
}

/** The object's .eh_frame, if it belongs in this module's; or NULL. */
static struct object_section *assembled_frames(const struct unit *unit, size_t function)
{
    const struct plan *plan = unit->plan;
    const struct object *object = &plan->objects[function];
    if (!unit_holds(unit, function) ||
        module_description(plan->program, unit->index)->is_anonymous ||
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

/** Leaves room for the table, and returns the header's offset. */
static size_t add_header(struct unit *unit, size_t fde_count)
{
    // Its size is 4 more than a multiple of 8, so this leaves no gap before .eh_frame.
    struct bytes *file = &unit->code.text;
    bytes_pad_to(file, round_up(file->size + FIELD_SIZE, WORD_SIZE) - FIELD_SIZE);
    elf_begin_section(&unit->elf, SECTION_EH_FRAME_HDR, NULL);
    size_t header = file->size;
    size_t frames = header + HEADER_SIZE + fde_count * TABLE_ENTRY_SIZE;
    bytes_add_word(file, 1, HEADER_VERSION);
    bytes_add_word(file, 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4);   // The address of .eh_frame.
    bytes_add_word(file, 1, DW_EH_PE_udata4);                    // The count.
    bytes_add_word(file, 1, DW_EH_PE_datarel | DW_EH_PE_sdata4); // The table.
    bytes_add_word(file, FIELD_SIZE, frames - file->size);
    bytes_add_word(file, FIELD_SIZE, fde_count);
    bytes_pad_to(file, frames);
    elf_end_section(&unit->elf);
    return header;
}

static void fill_table(struct code *code, size_t header, struct table *table)
{
    if (table->fdes.count)
        qsort(table->fdes.items, table->fdes.count, sizeof *table->fdes.items, by_code);
    for (size_t i = 0; i < table->fdes.count; i++) {
        const struct fde *fde = &table->fdes.items[i];
        size_t at = header + HEADER_SIZE + i * TABLE_ENTRY_SIZE;
        size_t offset = fde->offset + (fde->section ? fde->section->file_offset : 0);
        bytes_set_word(&code->text, at, FIELD_SIZE, fde->code - (code->origin + header));
        bytes_set_word(&code->text, at + FIELD_SIZE, FIELD_SIZE, offset - header);
    }
}

/** `table` has the assembled FDEs. */
static void write_sections(struct unit *unit, struct table *table)
{
    size_t fde_count = table->fdes.count;
    for (size_t i = 0; i < unit->routines.count; i++)
        fde_count += unit->routines.items[i].fde != FDE_NONE;
    size_t header = add_header(unit, fde_count);

    elf_begin_section(&unit->elf, SECTION_EH_FRAME, NULL);
    add_own_entries(unit, table);
    for (size_t i = 0; i < unit->plan->program->function_count; i++) {
        struct object_section *section = assembled_frames(unit, i);
        if (section)
            unit_place(unit, section);
    }
    bytes_add_word(&unit->code.text, FIELD_SIZE, 0); // An empty entry ends the section.
    elf_end_section(&unit->elf);
    fill_table(&unit->code, header, table);
}

bool eh_frame_write(struct unit *unit, struct error *error)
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
