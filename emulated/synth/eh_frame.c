#include "emulated/synth/eh_frame.h"

#include "emulated/synth/cfi.h"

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
    HEADER_SIZE = 3 * FIELD_SIZE,
    TABLE_ENTRY_SIZE = 2 * FIELD_SIZE,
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

/** The usual one, or the one for `trampoline` if that is given. Returns its offset. */
static size_t add_cie(struct bytes *file, const struct arch *arch,
                      const struct trampoline *trampoline)
{
    const char *augmentation = trampoline ? "zRS" : "zR";
    size_t start = begin_entry(file);
    bytes_add_word(file, FIELD_SIZE, CIE_ID);
    bytes_add_word(file, 1, CIE_VERSION);
    bytes_add(file, augmentation, strlen(augmentation) + 1);
    bytes_add_uleb(file, arch->frames->code_alignment);
    bytes_add_sleb(file, CFI_DATA_ALIGNMENT);
    bytes_add_word(file, 1, trampoline ? trampoline->return_column : arch->frames->return_column);
    bytes_add_uleb(file, 1); // The size of the augmentation data.
    bytes_add_word(file, 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4);
    if (!trampoline)
        cfi_add_entry_rules(file, arch);
    end_entry(file, start);
    return start;
}

static void add_fde(struct bytes *file, const struct eh_frame_places *places, size_t cie,
                    const struct code *code, const struct routine *routine)
{
    size_t start = begin_entry(file);
    bytes_add_word(file, FIELD_SIZE, file->size - cie);
    bytes_add_word(file, FIELD_SIZE, places->text + routine->start - file->size);
    bytes_add_word(file, FIELD_SIZE, routine->end - routine->start);
    bytes_add_uleb(file, 0); // The size of the augmentation data.
    bytes_add(file, code->rules.data + routine->rules_start,
              routine->rules_end - routine->rules_start);
    end_entry(file, start);
}

static void add_header(struct bytes *file, const struct eh_frame_places *places, size_t fde_count)
{
    bytes_add_word(file, 1, HEADER_VERSION);
    bytes_add_word(file, 1, DW_EH_PE_pcrel | DW_EH_PE_sdata4);   // The address of .eh_frame.
    bytes_add_word(file, 1, DW_EH_PE_udata4);                    // The count.
    bytes_add_word(file, 1, DW_EH_PE_datarel | DW_EH_PE_sdata4); // The table.
    bytes_add_word(file, FIELD_SIZE, places->frames - file->size);
    bytes_add_word(file, FIELD_SIZE, fde_count);
}

struct eh_frame_places eh_frame_write(struct bytes *file, size_t text, const struct code *code,
                                      const struct routine *routines, size_t count)
{
    size_t fde_count = 0;
    for (size_t i = 0; i < count; i++)
        fde_count += routines[i].has_rules;

    // The table's size is 4 more than a multiple of 8, so this leaves .eh_frame aligned.
    struct eh_frame_places places = {.text = text};
    places.header = round_up(file->size + FIELD_SIZE, WORD_SIZE) - FIELD_SIZE;
    places.frames = places.header + HEADER_SIZE + fde_count * TABLE_ENTRY_SIZE;
    bytes_pad_to(file, places.header);
    add_header(file, &places, fde_count);
    size_t entry = file->size;
    bytes_pad_to(file, places.frames);

    size_t usual_cie = add_cie(file, code->arch, NULL);
    for (const struct routine *routine = routines; routine < routines + count; routine++) {
        if (!routine->has_rules)
            continue;
        size_t cie =
            routine->trampoline ? add_cie(file, code->arch, routine->trampoline) : usual_cie;
        bytes_set_word(file, entry, FIELD_SIZE, text + routine->start - places.header);
        bytes_set_word(file, entry + FIELD_SIZE, FIELD_SIZE, file->size - places.header);
        entry += TABLE_ENTRY_SIZE;
        add_fde(file, &places, cie, code, routine);
    }
    bytes_add_word(file, FIELD_SIZE, 0); // An empty entry ends the section.
    return places;
}
