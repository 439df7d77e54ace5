#include "tables/ehabi/table.h"

#include "support/alloc.h"
#include "support/bits.h"
#include "support/endian.h"
#include "support/map.h"
#include "tables/ehabi/constants.h"
#include "tables/ehabi/opcodes.h"

#include <stdlib.h>

struct ehabi_table {
    const struct unwind_abi *abi;
    struct cfi_section index;
    struct cfi_section entries;
    size_t count;
    bool is_sorted;
    /** By place in the index, the entries that have been read. They lie in `arena`. */
    struct map read;
    struct arena arena;
};

struct entry {
    enum cfi_lookup lookup;
    struct cfi_row row;
};

static uint32_t word_at(const struct cfi_section *section, size_t offset)
{
    return (uint32_t)load_word(section->bytes + offset, EHABI_WORD_SIZE, false);
}

/** The word there is a prel31: a signed distance from itself, in 31 bits. */
static uint32_t target_of(const struct cfi_section *section, size_t offset)
{
    return (uint32_t)(section->address + offset + signed_bits(word_at(section, offset), 0, 31));
}

static uint32_t start_of(const struct ehabi_table *table, size_t place)
{
    // A relocation against a Thumb function's own symbol sets the low bit.
    return target_of(&table->index, place * EHABI_INDEX_ENTRY_SIZE) & ~1U;
}

struct ehabi_table *ehabi_table_create(const struct unwind_abi *abi, struct cfi_section index,
                                       struct cfi_section entries)
{
    struct ehabi_table *table = allocate(1, sizeof *table);
    *table = (struct ehabi_table){abi, index, entries, index.size / EHABI_INDEX_ENTRY_SIZE,
                                  .is_sorted = true};
    for (size_t i = 1; i < table->count; i++)
        table->is_sorted &= start_of(table, i - 1) <= start_of(table, i);
    return table;
}

void ehabi_table_destroy(struct ehabi_table *table)
{
    map_deinit(&table->read);
    arena_deinit(&table->arena);
    free(table);
}

/** The words from `offset` on begin with the byte that says which model they follow. */
static enum cfi_lookup read_words(struct ehabi_table *table, struct cfi_section words,
                                  size_t offset, struct cfi_row *row)
{
    size_t room = offset < words.size ? (words.size - offset) / EHABI_WORD_SIZE : 0;
    if (room == 0)
        return CFI_MALFORMED;
    uint32_t first = word_at(&words, offset);
    uint32_t routine = unsigned_bits(first, 24, 7);
    size_t header_size = routine ? 2 : 1;
    if (!(first & EHABI_COMPACT)) {
        // What follows a routine's address is its own affair, but gcc's, LLVM's and Rust's agree.
        header_size = EHABI_WORD_SIZE + 1;
    } else if (routine > EHABI_LAST_ROUTINE) {
        return CFI_MALFORMED;
    }
    // Bytes count from the top of each word. A header of several ends in a count of further words.
    const uint8_t *bytes = words.bytes + offset;
    size_t count = 1 + header_size / EHABI_WORD_SIZE;
    if (count <= room && header_size > 1)
        count += bytes[(header_size - 1) ^ 3];
    if (count > room)
        return CFI_MALFORMED;
    uint8_t ordered[EHABI_ENTRY_SIZE_LIMIT];
    size_t size = count * EHABI_WORD_SIZE;
    for (size_t i = header_size; i < size; i++)
        ordered[i] = bytes[i ^ 3];
    return ehabi_read_opcodes((struct dwarf_cursor){ordered + header_size, .end = ordered + size},
                              &table->arena, row);
}

static bool leads_to_entry(uint32_t word)
{
    return word != EHABI_CANTUNWIND && !(word & EHABI_COMPACT);
}

static enum cfi_lookup read_rules(struct ehabi_table *table, size_t place, struct cfi_row *row)
{
    size_t offset = place * EHABI_INDEX_ENTRY_SIZE + EHABI_WORD_SIZE;
    uint32_t word = word_at(&table->index, offset);
    if (leads_to_entry(word))
        return read_words(table, table->entries,
                          target_of(&table->index, offset) - table->entries.address, row);
    struct cfi_section alone = {table->index.bytes + offset, .size = EHABI_WORD_SIZE};
    return word == EHABI_CANTUNWIND ? CFI_NO_FDE : read_words(table, alone, 0, row);
}

static struct entry *read_entry(struct ehabi_table *table, size_t place)
{
    static const struct cfi_rule no_way_back = {CFI_RULE_UNDEFINED, .column = EHABI_LR};
    struct entry *entry = arena_allocate(&table->arena, 1, sizeof *entry);
    struct cfi_range range = {start_of(table, place),
                              place + 1 < table->count ? start_of(table, place + 1) : UINT64_MAX};
    entry->row = (struct cfi_row){table->abi, .function = range};
    entry->lookup = read_rules(table, place, &entry->row);
    if (entry->lookup == CFI_NO_FDE)
        entry->row = (struct cfi_row){table->abi,
                                      .function = range,
                                      .is_implied = true,
                                      .return_column = EHABI_LR,
                                      .rules = &no_way_back,
                                      .rule_count = 1};
    map_put(&table->read, place, entry);
    return entry;
}

/** How many entries a binary search finds to start at or below `pc`. */
static size_t search(const struct ehabi_table *table, uint64_t pc)
{
    size_t low = 0;
    for (size_t high = table->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (start_of(table, middle) <= pc)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool has_nearer_entry(const struct ehabi_table *table, size_t found, uint64_t pc)
{
    for (size_t i = 0; i < table->count; i++)
        if (start_of(table, i) <= pc && (!found || start_of(table, i) > start_of(table, found - 1)))
            return true;
    return false;
}

enum cfi_lookup ehabi_table_row(struct ehabi_table *table, uint64_t pc, const struct cfi_row **row)
{
    *row = NULL;
    size_t found = search(table, pc);
    if (!table->is_sorted && has_nearer_entry(table, found, pc))
        return CFI_WRONG_INDEX;
    if (!found)
        return CFI_NO_FDE;
    const struct entry *entry = map_get(&table->read, found - 1);
    entry = entry ? entry : read_entry(table, found - 1);
    *row = &entry->row;
    return entry->lookup;
}

struct cfi_section ehabi_entries_in(struct cfi_section segment, struct cfi_section index)
{
    size_t first = segment.size;
    for (size_t at = EHABI_WORD_SIZE; at + EHABI_WORD_SIZE <= index.size;
         at += EHABI_INDEX_ENTRY_SIZE) {
        uint64_t offset = target_of(&index, at) - segment.address;
        if (leads_to_entry(word_at(&index, at)) && offset < first)
            first = offset;
    }
    return (struct cfi_section){segment.bytes + first, segment.size - first,
                                segment.address + first};
}
