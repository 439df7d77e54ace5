#include "emulated/synth/seh_writer.h"

#include "emulated/image/pe.h"
#include "emulated/synth/win64_dialect.h"
#include "support/map.h"
#include "support/random.h"

#include <stdlib.h>

enum {
    INFO_ALIGNMENT = 4,
    SLOT_SIZE = 2,
    SLOT_COUNT_OFFSET = 2,
    EPILOG_AT_END = 1,
    /** In an entry, it marks the offset of another entry in place of that of an UNWIND_INFO. */
    RUNTIME_FUNCTION_INDIRECT = 1,
};

/** An epilog that ends the entry needs no distance. A distance of 0 makes the slots even. */
static void write_epilogs(const struct seh *seh, const struct seh_entry *entry, struct bytes *file)
{
    const uint64_t *epilogs = &seh->epilogs.items[entry->first_epilog];
    bool is_at_end = entry->end - epilogs[entry->epilog_count - 1] == entry->epilog_size;
    size_t listed = entry->epilog_count - is_at_end;
    bytes_add_word(file, SLOT_SIZE,
                   seh_code(entry->epilog_size, UWOP_EPILOG, is_at_end ? EPILOG_AT_END : 0));
    for (size_t i = listed; i-- > 0;) {
        uint64_t distance = entry->end - epilogs[i];
        bytes_add_word(file, SLOT_SIZE, seh_code(distance, UWOP_EPILOG, distance >> 8));
    }
    if (listed % 2 == 0)
        bytes_add_word(file, SLOT_SIZE, seh_code(0, UWOP_EPILOG, 0));
}

/** Returns how many, without the one that makes them even. */
static size_t write_slots(const struct seh *seh, const struct seh_entry *entry, struct bytes *file)
{
    bool has_only_body = seh->entries.items[entry->primary].has_only_body;
    size_t start = file->size;
    if (entry->epilog_count)
        write_epilogs(seh, entry, file);
    for (size_t i = entry->slot_count; i-- > 0;) {
        struct seh_slot slot = seh->slots.items[entry->first_slot + i];
        bytes_add_word(file, SLOT_SIZE,
                       slot.is_first && has_only_body ? slot.bits & 0xff00U : slot.bits);
    }
    size_t count = (file->size - start) / SLOT_SIZE;
    if (count % 2)
        bytes_add_word(
            file, SLOT_SIZE,
            entry->dialect & WIN64_DIALECT(FILLED_PADDING) ? seh_code(0, UWOP_ALLOC_SMALL, 1) : 0);
    return count;
}

static uint8_t dialect_handlers(const struct seh_entry *entry)
{
    return (entry->dialect & WIN64_DIALECT(EXCEPTION_HANDLER) ? PE_UNWIND_EHANDLER : 0) |
           (entry->dialect & WIN64_DIALECT(TERMINATION_HANDLER) ? PE_UNWIND_UHANDLER : 0);
}

/**
 * The function stands for its own handler. The data is a table of one scope, as for C's `__try`:
 * its range, its filter or `__finally` block, and where an `__except` goes on.
 */
static void write_scope_table(const struct seh_entry *entry, uint64_t base, struct bytes *file)
{
    uint32_t begin = (uint32_t)(entry->begin - base);
    uint32_t target = entry->dialect & WIN64_DIALECT(EXCEPTION_HANDLER) ? begin : 0;
    const uint32_t words[] = {begin, 1, begin, (uint32_t)(entry->end - base), begin, target};
    bytes_add(file, words, sizeof words);
}

static void write_info(const struct seh *seh, const struct seh_entry *entry,
                       const struct pe_function *parent, uint64_t base, struct bytes *file)
{
    const struct seh_entry *primary = &seh->entries.items[entry->primary];
    uint8_t flags =
        entry == primary ? entry->handler_flags | dialect_handlers(entry) : PE_UNWIND_CHAININFO;
    size_t start = file->size;
    bytes_add_word(file, 1, (primary->is_version_2 ? 2U : 1U) | flags);
    bytes_add_word(file, 1, primary->has_only_body ? 0 : entry->prolog_size);
    bytes_add_word(file, 1, 0);
    bytes_add_word(file, 1,
                   entry->frame_register | (uint32_t)(entry->frame_offset / SEH_FRAME_OFFSET_UNIT)
                                               << 4);
    bytes_set_word(file, start + SLOT_COUNT_OFFSET, 1, write_slots(seh, entry, file));
    if (entry != primary)
        bytes_add(file, parent, sizeof *parent);
    else if (entry->handler_flags)
        bytes_add_word(file, sizeof(uint32_t), entry->handler - base);
    else if (flags)
        write_scope_table(entry, base, file);
}

/** Takes back the UNWIND_INFO that ends the file if an earlier one is the same, as linkers do. */
static void share_info(struct pe_function *function, struct map *by_hash, struct bytes *file)
{
    const uint8_t *info = file->data + function->info;
    size_t size = file->size - function->info;
    uint64_t hash = mix_text(0, (const char *)info, size);
    const struct pe_function *earlier = map_get(by_hash, hash);
    if (earlier && memcmp(file->data + earlier->info, info, size) == 0) {
        file->size = function->info;
        function->info = earlier->info;
    } else {
        map_put(by_hash, hash, function);
    }
}

/** Fills `functions`, which has one for each entry. */
static void write_infos(const struct seh *seh, uint64_t base, struct bytes *file,
                        struct pe_function *functions)
{
    struct map by_hash = {0};
    for (size_t i = 0; i < seh->entries.count; i++) {
        const struct seh_entry *entry = &seh->entries.items[i];
        bytes_pad_to(file, round_up(file->size, INFO_ALIGNMENT));
        functions[i] = (struct pe_function){(uint32_t)(entry->begin - base),
                                            (uint32_t)(entry->end - base), (uint32_t)file->size};
        if (entry->is_indirect)
            continue;
        if (entry->given)
            bytes_add(file, entry->given->text, entry->given->size);
        else
            write_info(seh, entry, &functions[entry->parent], base, file);
        if (entry->dialect & WIN64_DIALECT(SHARED_INFO))
            share_info(&functions[i], &by_hash, file);
    }
    map_deinit(&by_hash);
}

/** Of two that begin together, the later one counts. */
static int by_begin(const void *left, const void *right)
{
    const struct seh_entry *a = *(const struct seh_entry *const *)left;
    const struct seh_entry *b = *(const struct seh_entry *const *)right;
    if (a->begin != b->begin)
        return a->begin < b->begin ? -1 : 1;
    // An empty one, where a section ends, must not displace the one that begins the next.
    if ((a->begin == a->end) != (b->begin == b->end))
        return a->begin == a->end ? -1 : 1;
    return (a > b) - (a < b);
}

void seh_write(struct seh *seh, uint64_t base, uint32_t page_size, struct bytes *file,
               struct bytes *table)
{
    size_t count = seh->entries.count;
    struct seh_entry *entries = seh->entries.items;
    struct seh_entry **sorted = allocate(count, sizeof(struct seh_entry *));
    struct pe_function *functions = allocate(count, sizeof *functions);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &entries[i];
    qsort((void *)sorted, count, sizeof(struct seh_entry *), by_begin);
    for (size_t i = 0; i + 1 < count; i++)
        if (sorted[i]->end > sorted[i + 1]->begin)
            sorted[i]->end = sorted[i + 1]->begin;

    write_infos(seh, base, file, functions);
    for (size_t i = 0; i < count; i++) {
        struct pe_function function = functions[sorted[i] - entries];
        if (sorted[i]->is_indirect)
            function.info = (uint32_t)(round_up(file->size, page_size) + table->size -
                                       sizeof function + RUNTIME_FUNCTION_INDIRECT);
        if (function.begin < function.end)
            bytes_add(table, &function, sizeof function);
    }
    free(functions);
    free((void *)sorted);
}
