/* The format is in the Linux Standard Base, Core Specification, 10.6.2. */
#include "tables/dwarf/eh_frame_hdr.h"

#include "tables/dwarf/constants.h"
#include "tables/dwarf/entry.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER_VERSION = 1,
    LENGTH_SIZE = 4,
    ID_SIZE = 4,
};

/** What follows the length in the CIE that .eh_frame begins with. */
static const uint8_t cie_id[ID_SIZE] = {0};

static uint64_t read_pointer(const struct cfi_section *section, struct dwarf_cursor *cursor,
                             uint8_t encoding, size_t word_size)
{
    uint64_t base = 0;
    switch (encoding & (DW_EH_PE_BASE_MASK | DW_EH_PE_indirect)) {
    case DW_EH_PE_absptr:
        break;
    case DW_EH_PE_pcrel:
        base = section->address + (uint64_t)(cursor->next - section->bytes);
        break;
    case DW_EH_PE_datarel:
        base = section->address;
        break;
    default:
        dwarf_fail(cursor);
    }
    return (base + dwarf_read_encoded(cursor, encoding, word_size)) &
           UINT64_MAX >> (64 - 8 * word_size);
}

static void note_extremes(struct search_table_entry *entries, size_t count)
{
    uint64_t highest = 0;
    uint64_t lowest = UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
        struct search_table_entry *opposite = &entries[count - 1 - i];
        entries[i].highest_so_far = highest = entries[i].code > highest ? entries[i].code : highest;
        opposite->lowest_to_come = lowest = opposite->code < lowest ? opposite->code : lowest;
    }
}

bool eh_frame_hdr_read(struct eh_frame_hdr *header, struct cfi_section section, bool big_endian,
                       size_t word_size)
{
    *header = (struct eh_frame_hdr){0};
    struct dwarf_cursor cursor = {section.bytes, section.bytes + section.size, big_endian, false};
    if (dwarf_byte(&cursor) != HEADER_VERSION)
        return false;
    uint8_t pointer_encoding = dwarf_byte(&cursor);
    uint8_t count_encoding = dwarf_byte(&cursor);
    uint8_t table_encoding = dwarf_byte(&cursor);
    header->eh_frame = read_pointer(&section, &cursor, pointer_encoding, word_size);
    bool has_table = count_encoding != DW_EH_PE_omit && table_encoding != DW_EH_PE_omit;
    uint64_t count = has_table ? read_pointer(&section, &cursor, count_encoding, word_size) : 0;
    for (uint64_t i = 0; i < count && !cursor.failed; i++) {
        struct search_table_entry entry = {
            .code = read_pointer(&section, &cursor, table_encoding, word_size)};
        entry.fde = read_pointer(&section, &cursor, table_encoding, word_size);
        *VECTOR_ADD(&header->entries) = entry;
    }
    note_extremes(header->entries.items, header->entries.count);
    return !cursor.failed;
}

bool eh_frame_hdr_search(const struct eh_frame_hdr *header, uint64_t pc,
                         const struct search_table_entry **entry)
{
    const struct search_table_entry *entries = header->entries.items;
    size_t low = 0;
    for (size_t high = header->entries.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (entries[middle].highest_so_far <= pc)
            low = middle + 1;
        else
            high = middle;
    }
    *entry = low ? &entries[low - 1] : NULL;
    return low == header->entries.count || entries[low].lowest_to_come > pc;
}

/** The offset past the CIE or FDE at `offset`, or 0 if there is no room for one. */
static size_t record_end(const struct cfi_section *segment, uint64_t offset, bool big_endian)
{
    struct dwarf_cursor cursor = {segment->bytes, segment->bytes + segment->size, big_endian,
                                  false};
    dwarf_take(&cursor, offset);
    uint64_t length = dwarf_unsigned(&cursor, LENGTH_SIZE);
    dwarf_take(&cursor, length == UINT32_MAX ? dwarf_unsigned(&cursor, 8) : length);
    return cursor.failed || length < ID_SIZE ? 0 : (size_t)(cursor.next - segment->bytes);
}

struct cfi_section eh_frame_hdr_target(struct cfi_section section, struct cfi_section segment,
                                       bool big_endian, size_t word_size)
{
    struct eh_frame_hdr header;
    eh_frame_hdr_read(&header, section, big_endian, word_size);
    uint64_t start = header.eh_frame - segment.address;
    size_t end = 0;
    if (!record_end(&segment, start, big_endian) ||
        memcmp(segment.bytes + start + LENGTH_SIZE, cie_id, sizeof cie_id) != 0)
        start = segment.size;
    // Nothing gives its size. It ends at a terminator, or later if the table lists more FDEs.
    for (size_t next = start; (next = record_end(&segment, next, big_endian)) != 0;)
        end = next;
    for (size_t i = 0; end && i < header.entries.count; i++) {
        size_t listed =
            record_end(&segment, header.entries.items[i].fde - segment.address, big_endian);
        end = listed > end ? listed : end;
    }
    free(header.entries.items);
    return end ? (struct cfi_section){segment.bytes + start, end - start, header.eh_frame}
               : (struct cfi_section){0};
}
