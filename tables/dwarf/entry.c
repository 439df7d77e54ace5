#include "tables/dwarf/entry.h"

#include "tables/dwarf/constants.h"

#include <string.h>

enum {
    AUGMENTATION_LIMIT = 16
};

/** What CIEs and FDEs begin with. */
struct header {
    bool is_cie;
    /** In an FDE: where its CIE is in the section. */
    uint64_t cie_offset;
    struct dwarf_cursor body;
};

static size_t offset_of(const struct dwarf_source *source, const struct dwarf_cursor *cursor)
{
    return (size_t)(cursor->next - source->section->bytes);
}

static uint64_t address_of(const struct dwarf_source *source, const struct dwarf_cursor *cursor)
{
    return source->section->address + offset_of(source, cursor);
}

static struct dwarf_cursor cursor_at(const struct dwarf_source *source, uint64_t offset)
{
    const struct cfi_section *section = source->section;
    struct dwarf_cursor cursor = {.next = section->bytes,
                                  .end = section->bytes + section->size,
                                  .big_endian = source->abi->big_endian};
    dwarf_take(&cursor, offset);
    return cursor;
}

/** Returns false for a terminator. */
static bool read_header(const struct dwarf_source *source, struct dwarf_cursor *cursor,
                        struct header *header)
{
    uint64_t length = dwarf_unsigned(cursor, 4);
    bool is_64_bit = length == UINT32_MAX;
    if (is_64_bit)
        length = dwarf_unsigned(cursor, 8);
    if (length == 0 && !cursor->failed)
        return false;

    header->body = dwarf_take(cursor, length);
    if (source->is_eh_frame) {
        // Here the id has four bytes whatever the length has, and counts backwards from itself.
        size_t here = offset_of(source, &header->body);
        uint64_t id = dwarf_unsigned(&header->body, 4);
        header->is_cie = id == 0;
        header->cie_offset = here - id;
    } else {
        header->cie_offset = dwarf_unsigned(&header->body, is_64_bit ? 8 : 4);
        header->is_cie = header->cie_offset == (is_64_bit ? UINT64_MAX : UINT32_MAX);
    }
    return true;
}

uint64_t dwarf_read_encoded(struct dwarf_cursor *cursor, uint8_t encoding, size_t address_size)
{
    switch (encoding & DW_EH_PE_FORMAT_MASK) {
    case DW_EH_PE_absptr:
        return dwarf_unsigned(cursor, address_size);
    case DW_EH_PE_signed:
        return dwarf_signed(cursor, address_size);
    case DW_EH_PE_uleb128:
        return dwarf_uleb(cursor);
    case DW_EH_PE_sleb128:
        return dwarf_sleb(cursor);
    case DW_EH_PE_udata2:
        return dwarf_unsigned(cursor, 2);
    case DW_EH_PE_sdata2:
        return dwarf_signed(cursor, 2);
    case DW_EH_PE_udata4:
        return dwarf_unsigned(cursor, 4);
    case DW_EH_PE_sdata4:
        return dwarf_signed(cursor, 4);
    case DW_EH_PE_udata8:
    case DW_EH_PE_sdata8:
        return dwarf_unsigned(cursor, 8);
    default:
        dwarf_fail(cursor);
        return 0;
    }
}

static uint64_t read_encoded(const struct dwarf_source *source, const struct dwarf_cie *cie,
                             struct dwarf_cursor *cursor, uint8_t encoding)
{
    if ((encoding & DW_EH_PE_BASE_MASK) == DW_EH_PE_aligned)
        dwarf_take(cursor, -address_of(source, cursor) % cie->address_size);
    return dwarf_read_encoded(cursor, encoding, cie->address_size);
}

/** Finds what the pointer at `cursor` is relative to. */
static bool find_base(const struct dwarf_source *source, const struct dwarf_fde *fde,
                      const struct dwarf_cursor *cursor, uint64_t *base)
{
    // A code address held indirectly would need the guest's memory. Only the personality routine
    // and the LSDA are ever given that way, and unwinding needs neither.
    switch (fde->cie.pointer_encoding & (DW_EH_PE_BASE_MASK | DW_EH_PE_indirect)) {
    case DW_EH_PE_absptr:
    case DW_EH_PE_aligned:
        *base = source->module->load_bias;
        return true;
    case DW_EH_PE_pcrel:
        *base = address_of(source, cursor);
        return true;
    case DW_EH_PE_textrel:
        *base = source->module->text_base;
        return *base != 0;
    case DW_EH_PE_datarel:
        *base = source->module->data_base;
        return *base != 0;
    default:
        return false;
    }
}

uint64_t dwarf_read_address(const struct dwarf_source *source, const struct dwarf_fde *fde,
                            struct dwarf_cursor *cursor)
{
    uint64_t base = 0;
    if (!find_base(source, fde, cursor, &base))
        dwarf_fail(cursor);
    dwarf_take(cursor, fde->cie.segment_size);
    uint8_t encoding = fde->cie.pointer_encoding;
    uint64_t value = read_encoded(source, &fde->cie, cursor, encoding);

    // For a function that it discards, a linker leaves the FDE and writes 0 or -1 as its address.
    bool is_absolute = (encoding & DW_EH_PE_BASE_MASK) == DW_EH_PE_absptr;
    uint64_t mask = unwind_word_mask(source->abi);
    return is_absolute && (value == 0 || (value & mask) == mask)
               ? 0
               : (base + value) & mask & ~source->abi->mode_mask;
}

static bool read_augmentation_data(const struct dwarf_source *source, const char *letters,
                                   struct dwarf_cursor data, struct dwarf_cie *cie)
{
    for (; *letters; letters++) {
        switch (*letters) {
        case 'R':
            cie->pointer_encoding = dwarf_byte(&data);
            break;
        case 'P': {
            uint8_t encoding = dwarf_byte(&data);
            if (encoding != DW_EH_PE_omit)
                read_encoded(source, cie, &data, encoding);
            break;
        }
        case 'L':
            dwarf_byte(&data);
            break;
        case 'S':
            cie->signal_frame = true;
            break;
        case 'B': // Signed with the B key, which is stripped like the A key.
        case 'G': // The frame's memory is tagged.
            break;
        default:
            // The data of an unknown letter has an unknown size, and hides that of the rest.
            return !data.failed && !strpbrk(letters, "RS");
        }
    }
    return !data.failed;
}

static bool read_augmentation(const struct dwarf_source *source, const char *letters,
                              struct dwarf_cursor *body, struct dwarf_cie *cie)
{
    cie->has_augmentation_data = letters[0] == 'z';
    if (cie->has_augmentation_data)
        return read_augmentation_data(source, letters + 1, dwarf_take(body, dwarf_uleb(body)), cie);

    // Without a 'z' only letters that have no data can be read. They occur in .debug_frame.
    return letters[strspn(letters, "SBG")] == '\0' &&
           read_augmentation_data(source, letters, *body, cie);
}

static bool read_string(struct dwarf_cursor *cursor, char string[AUGMENTATION_LIMIT])
{
    for (size_t i = 0; i < AUGMENTATION_LIMIT; i++) {
        string[i] = (char)dwarf_byte(cursor);
        if (string[i] == '\0')
            return true;
    }
    return false;
}

static bool read_cie(const struct dwarf_source *source, uint64_t offset, struct dwarf_cie *cie)
{
    struct dwarf_cursor cursor = cursor_at(source, offset);
    struct header header;
    if (!read_header(source, &cursor, &header) || !header.is_cie)
        return false;

    struct dwarf_cursor *body = &header.body;
    uint8_t version = dwarf_byte(body);
    char letters[AUGMENTATION_LIMIT] = "";
    if ((version != 1 && version != 3 && version != 4) || !read_string(body, letters))
        return false;

    *cie = (struct dwarf_cie){.address_size = source->abi->word_size};
    if (version == 4) {
        cie->address_size = dwarf_byte(body);
        cie->segment_size = dwarf_byte(body);
    }
    cie->code_alignment = dwarf_uleb(body);
    cie->data_alignment = dwarf_sleb(body);
    uint64_t return_column = version == 1 ? dwarf_byte(body) : dwarf_uleb(body);
    if ((cie->address_size != 4 && cie->address_size != 8) || return_column >= CFI_COLUMN_LIMIT ||
        !read_augmentation(source, letters, body, cie))
        return false;
    cie->return_column = (uint8_t)return_column;
    cie->instructions = *body;
    return !body->failed;
}

enum dwarf_entry dwarf_read_entry(const struct dwarf_source *source, size_t *offset,
                                  struct dwarf_fde *fde)
{
    struct dwarf_cursor cursor = cursor_at(source, *offset);
    struct header header;
    bool is_entry = read_header(source, &cursor, &header);
    *offset = offset_of(source, &cursor);
    if (!is_entry)
        return DWARF_ENTRY_OTHER;

    struct dwarf_cursor *body = &header.body;
    if (body->failed)
        return DWARF_ENTRY_MALFORMED;
    if (header.is_cie)
        return DWARF_ENTRY_OTHER;
    *fde = (struct dwarf_fde){0};
    if (!read_cie(source, header.cie_offset, &fde->cie))
        return DWARF_ENTRY_MALFORMED;

    uint64_t start = dwarf_read_address(source, fde, body);
    uint64_t length =
        read_encoded(source, &fde->cie, body, fde->cie.pointer_encoding & DW_EH_PE_FORMAT_MASK);
    if (fde->cie.has_augmentation_data)
        dwarf_take(body, dwarf_uleb(body));
    if (body->failed || length > UINT64_MAX - start)
        return DWARF_ENTRY_MALFORMED;
    fde->function = (struct cfi_range){start, start + length};
    fde->instructions = *body;
    return start != 0 && length != 0 ? DWARF_ENTRY_FDE : DWARF_ENTRY_OTHER;
}
