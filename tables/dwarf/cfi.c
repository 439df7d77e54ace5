#include "tables/dwarf/cfi.h"

#include "support/alloc.h"
#include "support/arena.h"
#include "support/map.h"
#include "tables/dwarf/eh_frame_hdr.h"
#include "tables/dwarf/instructions.h"

#include <stdlib.h>

/** One section's FDEs in order of address. Static programs have no .eh_frame_hdr to give them. */
struct index {
    struct dwarf_source source;
    bool built;
    bool has_malformed_entry;
    VECTOR(struct cfi_fde) fdes;
};

struct cfi_table {
    struct cfi_sections sections;
    struct index eh_frame;
    struct index debug_frame;
    struct eh_frame_hdr header;
    bool has_read_header;
    bool is_header_readable;
    struct arena rows;
    /** The rows that have been asked for. */
    struct map row_by_pc;
};

struct cfi_table *cfi_table_create(const struct unwind_abi *abi,
                                   const struct cfi_sections *sections)
{
    struct cfi_table *table = allocate(1, sizeof(*table));
    table->sections = *sections;
    const struct cfi_sections *own = &table->sections;
    table->eh_frame.source = (struct dwarf_source){abi, own, &own->eh_frame, true};
    table->debug_frame.source = (struct dwarf_source){abi, own, &own->debug_frame, false};
    return table;
}

void cfi_table_destroy(struct cfi_table *table)
{
    if (!table)
        return;
    free(table->eh_frame.fdes.items);
    free(table->debug_frame.fdes.items);
    free(table->header.entries.items);
    map_deinit(&table->row_by_pc);
    arena_deinit(&table->rows);
    free(table);
}

static int compare_fdes(const void *left, const void *right)
{
    const struct cfi_fde *a = left;
    const struct cfi_fde *b = right;
    if (a->function.start != b->function.start)
        return a->function.start < b->function.start ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void build_index(struct index *index)
{
    if (index->built)
        return;
    index->built = true;
    for (size_t next = 0; next < index->source.section->size;) {
        size_t offset = next;
        struct dwarf_fde fde;
        enum dwarf_entry entry = dwarf_read_entry(&index->source, &next, &fde);
        if (entry == DWARF_ENTRY_FDE)
            *VECTOR_ADD(&index->fdes) = (struct cfi_fde){fde.function, offset};
        else if (entry == DWARF_ENTRY_MALFORMED)
            index->has_malformed_entry = true;
    }
    if (index->fdes.count > 0)
        qsort(index->fdes.items, index->fdes.count, sizeof(struct cfi_fde), compare_fdes);
}

static const struct cfi_fde *search_index(struct index *index, uint64_t pc)
{
    build_index(index);
    const struct cfi_fde *fdes = index->fdes.items;
    size_t low = 0;
    size_t high = index->fdes.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (fdes[middle].function.start <= pc)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && pc < fdes[low - 1].function.end ? &fdes[low - 1] : NULL;
}

static const struct cfi_fde *find_fde(struct cfi_table *table, uint64_t pc,
                                      const struct dwarf_source **source)
{
    const struct cfi_fde *fde = search_index(&table->eh_frame, pc);
    *source = fde ? &table->eh_frame.source : &table->debug_frame.source;
    return fde ? fde : search_index(&table->debug_frame, pc);
}

/** Whether the search table's entry is that of an FDE that covers `pc`. */
static bool leads_to_fde(const struct cfi_table *table, const struct search_table_entry *entry,
                         uint64_t pc)
{
    size_t offset = entry->fde - table->sections.eh_frame.address;
    struct dwarf_fde fde;
    return offset < table->sections.eh_frame.size &&
           dwarf_read_entry(&table->eh_frame.source, &offset, &fde) == DWARF_ENTRY_FDE &&
           fde.function.start == entry->code && pc < fde.function.end;
}

const char *cfi_table_index_fault(struct cfi_table *table, uint64_t pc)
{
    const struct cfi_sections *sections = &table->sections;
    if (sections->eh_frame_hdr.size == 0)
        return NULL;
    if (!table->has_read_header)
        table->is_header_readable = eh_frame_hdr_read(&table->header, sections->eh_frame_hdr,
                                                      table->eh_frame.source.abi->big_endian,
                                                      table->eh_frame.source.abi->word_size);
    table->has_read_header = true;
    const struct search_table_entry *entry = NULL;
    bool is_in_order = eh_frame_hdr_search(&table->header, pc, &entry);
    const struct cfi_fde *fde = search_index(&table->eh_frame, pc);
    // Where .eh_frame has nothing to find, no index can lose it. But with no section headers, it is
    // the index that says what .eh_frame is.
    bool is_beyond = entry && entry->fde - sections->eh_frame.address >= sections->eh_frame.size;
    if (!fde && !is_beyond && (sections->eh_frame.size || table->is_header_readable))
        return NULL;
    if (!table->is_header_readable)
        return "has an unknown version or encoding, or fewer entries than its count says";
    if (table->header.eh_frame != sections->eh_frame.address)
        return "does not point to .eh_frame";
    if (!is_in_order)
        return "is not sorted";
    if (table->header.entries.count == 0 || (entry && leads_to_fde(table, entry, pc)))
        return NULL;
    return fde && (!entry || entry->code != fde->function.start)
               ? "has no entry for the function, or has it out of order"
               : "has an entry that does not point to the function's FDE";
}

__attribute__((noinline)) static enum cfi_lookup read_row(struct cfi_table *table, uint64_t pc,
                                                          const struct cfi_row **row)
{
    if (cfi_table_index_fault(table, pc))
        return CFI_WRONG_INDEX;
    const struct dwarf_source *source;
    const struct cfi_fde *listed = find_fde(table, pc, &source);
    if (!listed) {
        bool in_doubt =
            table->eh_frame.has_malformed_entry || table->debug_frame.has_malformed_entry;
        return in_doubt ? CFI_MALFORMED : CFI_NO_FDE;
    }
    size_t offset = listed->offset;
    struct dwarf_fde fde;
    dwarf_read_entry(source, &offset, &fde);
    *row = dwarf_build_row(&table->rows, source, &fde, pc);
    if (!*row)
        return CFI_MALFORMED;
    map_put(&table->row_by_pc, pc, (void *)*row);
    return CFI_FOUND;
}

enum cfi_lookup cfi_table_row(struct cfi_table *table, uint64_t pc, const struct cfi_row **row)
{
    *row = map_get(&table->row_by_pc, pc);
    return *row ? CFI_FOUND : read_row(table, pc, row);
}

bool cfi_table_function(struct cfi_table *table, uint64_t pc, struct cfi_range *function)
{
    const struct dwarf_source *source;
    const struct cfi_fde *fde = find_fde(table, pc, &source);
    if (fde)
        *function = fde->function;
    return fde != NULL;
}

const struct cfi_fde *cfi_table_eh_frame_index(struct cfi_table *table, size_t *count)
{
    build_index(&table->eh_frame);
    *count = table->eh_frame.fdes.count;
    return table->eh_frame.fdes.items;
}
