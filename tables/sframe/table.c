#include "tables/sframe/table.h"

#include "support/alloc.h"
#include "tables/sframe/constants.h"

#include <stdlib.h>

struct fde {
    struct cfi_range function;
    /** Its FREs begin here, and the last function's end at `end`. It has failed if they cannot. */
    struct dwarf_cursor rows;
    uint32_t row_count;
    uint8_t info;
    uint8_t type;
    uint8_t block_size;
};

struct sframe_table {
    struct sframe_context context;
    uint8_t version;
    /** What to say of a pc that no FDE covers. */
    enum cfi_lookup miss;
    /** Those that cover some code. */
    VECTOR(struct fde) fdes;
};

static uint32_t read_u32(struct dwarf_cursor *cursor)
{
    return (uint32_t)dwarf_unsigned(cursor, sizeof(uint32_t));
}

static struct dwarf_cursor from_offset(struct dwarf_cursor cursor, uint32_t offset)
{
    dwarf_take(&cursor, offset);
    return cursor;
}

/** `origin` is what its start counts from, and `rows` are those of all functions. */
static struct fde read_fde(struct dwarf_cursor *index, uint8_t version, uint64_t origin,
                           struct dwarf_cursor rows)
{
    struct fde fde = {0};
    fde.function.start =
        origin + dwarf_signed(index, version == 3 ? sizeof(int64_t) : sizeof(int32_t));
    fde.function.end = fde.function.start + read_u32(index);
    fde.rows = from_offset(rows, read_u32(index));
    if (version == 3) {
        fde.row_count = (uint32_t)dwarf_unsigned(&fde.rows, sizeof(uint16_t));
        fde.info = dwarf_byte(&fde.rows);
        fde.type = dwarf_byte(&fde.rows) & SFRAME_TYPE_MASK;
        fde.block_size = dwarf_byte(&fde.rows);
        return fde;
    }
    fde.row_count = read_u32(index);
    fde.info = dwarf_byte(index) & (uint8_t)~SFRAME_SIGNAL_FRAME;
    if (version == 2) {
        fde.block_size = dwarf_byte(index);
        dwarf_take(index, sizeof(uint16_t));
    }
    return fde;
}

static int by_start(const void *left, const void *right)
{
    const struct fde *a = left;
    const struct fde *b = right;
    return (a->function.start > b->function.start) - (a->function.start < b->function.start);
}

static void order_fdes(struct sframe_table *table, bool is_marked_sorted)
{
    struct fde *fdes = table->fdes.items;
    if (fdes && !is_marked_sorted)
        qsort(fdes, table->fdes.count, sizeof *fdes, by_start);
    for (size_t i = 1; i < table->fdes.count; i++)
        if (fdes[i - 1].function.start > fdes[i].function.start)
            table->miss = CFI_WRONG_INDEX;
}

static bool read_section(struct sframe_table *table, struct cfi_section section)
{
    struct dwarf_cursor cursor = {.next = section.bytes, .end = section.bytes + section.size};
    uint64_t magic = dwarf_unsigned(&cursor, sizeof(uint16_t));
    table->version = dwarf_byte(&cursor);
    uint8_t flags = dwarf_byte(&cursor);
    uint8_t abi = dwarf_byte(&cursor);
    table->context.fixed_fp_offset = (int8_t)dwarf_byte(&cursor);
    table->context.fixed_return_offset = (int8_t)dwarf_byte(&cursor);
    uint8_t auxiliary_size = dwarf_byte(&cursor);
    uint32_t fde_count = read_u32(&cursor);
    read_u32(&cursor); // How many FREs there are.
    uint32_t rows_size = read_u32(&cursor);
    uint32_t index_offset = read_u32(&cursor);
    uint32_t rows_offset = read_u32(&cursor);
    dwarf_take(&cursor, auxiliary_size);
    struct dwarf_cursor index = from_offset(cursor, index_offset);
    struct dwarf_cursor rest = from_offset(cursor, rows_offset);
    struct dwarf_cursor rows = dwarf_take(&rest, rows_size);
    if (rest.failed || magic != SFRAME_MAGIC_NUMBER || abi != table->context.abi->number ||
        table->version == 0 || table->version > SFRAME_NEWEST_VERSION)
        return false;

    for (uint32_t i = 0; i < fde_count; i++) {
        uint64_t origin = section.address;
        if (flags & SFRAME_START_IS_PC_RELATIVE)
            origin += (uint64_t)(index.next - section.bytes);
        struct fde fde = read_fde(&index, table->version, origin, rows);
        if (index.failed)
            return false;
        if (fde.function.start < fde.function.end)
            *VECTOR_ADD(&table->fdes) = fde;
    }
    order_fdes(table, flags & SFRAME_SORTED);
    return true;
}

struct sframe_table *sframe_table_create(const struct sframe_abi *abi, struct cfi_section section)
{
    struct sframe_table *table = allocate(1, sizeof *table);
    *table = (struct sframe_table){.context.abi = abi, .miss = CFI_NO_FDE};
    if (section.size && !read_section(table, section)) {
        table->fdes.count = 0;
        table->miss = CFI_MALFORMED;
    }
    return table;
}

void sframe_table_destroy(struct sframe_table *table)
{
    if (table)
        free(table->fdes.items);
    free(table);
}

static const struct fde *find_fde(const struct sframe_table *table, uint64_t pc)
{
    for (size_t low = 0, high = table->fdes.count; low < high;) {
        size_t middle = (low + high) / 2;
        const struct fde *fde = &table->fdes.items[middle];
        if (pc < fde->function.start)
            high = middle;
        else if (pc >= fde->function.end)
            low = middle + 1;
        else
            return fde;
    }
    return NULL;
}

/** Whether an FRE that starts at `start` has begun by `offset` bytes into the function. */
static bool has_begun(const struct sframe_table *table, const struct fde *fde, uint64_t start,
                      uint64_t offset)
{
    if (!(fde->info & SFRAME_PC_MASK))
        return offset >= start;
    // Version 1 has no size for the block that repeats. There the start itself is the mask.
    return (table->version == 1 ? offset & start : offset % fde->block_size) >= start;
}

static bool is_well_formed(const struct sframe_table *table, const struct fde *fde)
{
    return !fde->rows.failed && (fde->info & SFRAME_ADDRESS_WIDTH_MASK) <= SFRAME_WIDEST &&
           fde->type <= SFRAME_FLEXIBLE &&
           (!(fde->info & SFRAME_PC_MASK) || table->version == 1 || fde->block_size);
}

enum cfi_lookup sframe_table_row(const struct sframe_table *table, uint64_t pc,
                                 struct sframe_row *row)
{
    const struct fde *fde = find_fde(table, pc);
    if (!fde)
        return table->miss;
    if (!is_well_formed(table, fde))
        return CFI_MALFORMED;
    struct sframe_context context = table->context;
    context.is_flexible = fde->type == SFRAME_FLEXIBLE;
    *row = (struct sframe_row){.function = fde->function,
                               .is_signal_frame = fde->info & SFRAME_SIGNAL_FRAME};
    // The assembler gives a signal frame no rows if it cannot express them.
    row->is_outermost =
        table->version == 3 && !fde->row_count && !context.is_flexible && !row->is_signal_frame;

    enum cfi_lookup lookup = row->is_outermost ? CFI_FOUND : CFI_NO_FDE;
    struct dwarf_cursor rows = fde->rows;
    for (uint32_t i = 0; i < fde->row_count; i++) {
        uint64_t start = dwarf_unsigned(&rows, 1U << (fde->info & SFRAME_ADDRESS_WIDTH_MASK));
        uint8_t info = dwarf_byte(&rows);
        struct dwarf_cursor words = sframe_take_words(&rows, info);
        if (rows.failed)
            return CFI_MALFORMED;
        if (!has_begun(table, fde, start, pc - fde->function.start))
            break;
        lookup = sframe_decode_row(row, &context, info, words) ? CFI_FOUND : CFI_MALFORMED;
    }
    return lookup;
}

bool sframe_table_function(const struct sframe_table *table, uint64_t pc,
                           struct cfi_range *function)
{
    const struct fde *fde = find_fde(table, pc);
    if (fde)
        *function = fde->function;
    return fde;
}
