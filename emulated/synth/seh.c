#include "emulated/synth/seh.h"

#include "emulated/image/pe.h"

#include <stdlib.h>

enum operation {
    UWOP_PUSH_NONVOL = 0,
    UWOP_ALLOC_LARGE = 1,
    UWOP_ALLOC_SMALL = 2,
    UWOP_SET_FPREG = 3,
    UWOP_SAVE_NONVOL = 4,
    UWOP_SAVE_NONVOL_FAR = 5,
    UWOP_EPILOG = 6,
    UWOP_SAVE_XMM128 = 8,
    UWOP_SAVE_XMM128_FAR = 9,
    UWOP_PUSH_MACHFRAME = 10,
};

enum {
    STACK_UNIT = 8,
    SMALL_ALLOCATION_LIMIT = 128,
    INFO_ALIGNMENT = 4,
    EPILOG_SLOT_COUNT = 2,
};

void seh_deinit(struct seh *seh)
{
    free(seh->entries.items);
    free(seh->slots.items);
}

void seh_proc(struct seh *seh, uint64_t at, uint64_t limit)
{
    size_t index = seh->entries.count;
    *VECTOR_ADD(&seh->entries) = (struct seh_entry){.begin = at,
                                                    .end = limit,
                                                    .parent = index,
                                                    .primary = index,
                                                    .first_slot = seh->slots.count};
}

void seh_chain(struct seh *seh, size_t parent, uint64_t at, uint64_t limit)
{
    seh_proc(seh, at, limit);
    struct seh_entry *entry = seh_current(seh);
    entry->parent = parent;
    entry->primary = seh->entries.items[parent].primary;
    entry->frame_register = seh->entries.items[parent].frame_register;
    entry->frame_offset = seh->entries.items[parent].frame_offset;
}

void seh_endproc(struct seh *seh, uint64_t at)
{
    for (size_t i = seh_current(seh)->primary; i < seh->entries.count; i++)
        if (seh->entries.items[i].begin <= at && at < seh->entries.items[i].end)
            seh->entries.items[i].end = at;
}

static uint16_t first_slot(uint64_t offset, enum operation operation, uint64_t detail)
{
    return (uint16_t)((offset & UINT8_MAX) | (uint32_t)operation << 8 | detail << 12);
}

static void add_slot(struct seh *seh, uint32_t bits, bool is_first)
{
    *VECTOR_ADD(&seh->slots) = (struct seh_slot){(uint16_t)bits, is_first};
    seh_current(seh)->slot_count++;
}

static void add_code(struct seh *seh, uint64_t at, enum operation operation, uint32_t detail)
{
    add_slot(seh, first_slot(at - seh_current(seh)->begin, operation, detail), true);
}

/** Adds it in units if that fits one slot, and otherwise in bytes. Returns true for the second. */
static bool add_operand(struct seh *seh, uint32_t bytes, uint32_t unit)
{
    bool is_far = bytes / unit > UINT16_MAX;
    if (is_far)
        add_slot(seh, bytes >> 16, false);
    add_slot(seh, is_far ? bytes : bytes / unit, false);
    return is_far;
}

void seh_pushreg(struct seh *seh, uint64_t at, uint32_t reg)
{
    add_code(seh, at, UWOP_PUSH_NONVOL, reg);
}

void seh_stackalloc(struct seh *seh, uint64_t at, uint32_t size)
{
    if (size <= SMALL_ALLOCATION_LIMIT)
        add_code(seh, at, UWOP_ALLOC_SMALL, size / STACK_UNIT - 1);
    else
        add_code(seh, at, UWOP_ALLOC_LARGE, add_operand(seh, size, STACK_UNIT));
}

void seh_setframe(struct seh *seh, uint64_t at, uint32_t reg, uint32_t offset)
{
    seh_current(seh)->frame_register = (uint8_t)reg;
    seh_current(seh)->frame_offset = (uint8_t)offset;
    add_code(seh, at, UWOP_SET_FPREG, 0);
}

void seh_savereg(struct seh *seh, uint64_t at, uint32_t reg, uint32_t offset)
{
    bool is_far = add_operand(seh, offset, STACK_UNIT);
    add_code(seh, at, is_far ? UWOP_SAVE_NONVOL_FAR : UWOP_SAVE_NONVOL, reg);
}

void seh_savexmm(struct seh *seh, uint64_t at, uint32_t reg, uint32_t offset)
{
    bool is_far = add_operand(seh, offset, SEH_VECTOR_SIZE);
    add_code(seh, at, is_far ? UWOP_SAVE_XMM128_FAR : UWOP_SAVE_XMM128, reg);
}

void seh_pushframe(struct seh *seh, uint64_t at, bool has_error_code)
{
    add_code(seh, at, UWOP_PUSH_MACHFRAME, has_error_code);
}

void seh_endprologue(struct seh *seh, uint64_t at)
{
    seh_current(seh)->prolog_size = (uint8_t)(at - seh_current(seh)->begin);
}

/** An epilog that ends the function needs no distance, and the second slot is padding. */
static void write_epilog(const struct seh_entry *entry, struct bytes *file)
{
    uint64_t distance = entry->end - entry->epilog;
    bool is_at_end = distance == entry->epilog_size;
    distance = is_at_end ? 0 : distance;
    bytes_add_word(file, 2, first_slot(entry->epilog_size, UWOP_EPILOG, is_at_end));
    bytes_add_word(file, 2, first_slot(distance, UWOP_EPILOG, distance >> 8));
}

static void write_info(const struct seh *seh, const struct seh_entry *entry,
                       const struct pe_function *parent, uint64_t base, struct bytes *file)
{
    const struct seh_entry *primary = &seh->entries.items[entry->primary];
    uint8_t flags = entry == primary ? entry->handler_flags : PE_UNWIND_CHAININFO;
    bytes_add_word(file, 1, (primary->is_version_2 ? 2U : 1U) | flags);
    bytes_add_word(file, 1, primary->has_only_body ? 0 : entry->prolog_size);
    bytes_add_word(file, 1, entry->slot_count + (entry->epilog ? EPILOG_SLOT_COUNT : 0));
    bytes_add_word(file, 1,
                   entry->frame_register | (uint32_t)(entry->frame_offset / SEH_FRAME_OFFSET_UNIT)
                                               << 4);
    if (entry->epilog)
        write_epilog(entry, file);
    for (size_t i = entry->slot_count; i-- > 0;) {
        struct seh_slot slot = seh->slots.items[entry->first_slot + i];
        bytes_add_word(file, 2,
                       slot.is_first && primary->has_only_body ? slot.bits & 0xff00U : slot.bits);
    }
    bytes_pad_to(file, round_up(file->size, INFO_ALIGNMENT));
    if (entry != primary)
        bytes_add(file, parent, sizeof *parent);
    else if (flags)
        bytes_add_word(file, sizeof(uint32_t), entry->handler - base);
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

void seh_write(struct seh *seh, uint64_t base, struct bytes *file, struct bytes *table)
{
    size_t count = seh->entries.count;
    struct seh_entry *entries = seh->entries.items;
    struct seh_entry **sorted = allocate(count, sizeof(struct seh_entry *));
    struct pe_function *written = allocate(count, sizeof *written);
    for (size_t i = 0; i < count; i++)
        sorted[i] = &entries[i];
    qsort((void *)sorted, count, sizeof(struct seh_entry *), by_begin);
    for (size_t i = 0; i + 1 < count; i++)
        if (sorted[i]->end > sorted[i + 1]->begin)
            sorted[i]->end = sorted[i + 1]->begin;

    for (size_t i = 0; i < count; i++) {
        bytes_pad_to(file, round_up(file->size, INFO_ALIGNMENT));
        written[i] = (struct pe_function){(uint32_t)(entries[i].begin - base),
                                          (uint32_t)(entries[i].end - base), (uint32_t)file->size};
        if (entries[i].given)
            bytes_add(file, entries[i].given->text, entries[i].given->size);
        else
            write_info(seh, &entries[i], &written[entries[i].parent], base, file);
    }
    for (size_t i = 0; i < count; i++)
        if (sorted[i]->begin < sorted[i]->end)
            bytes_add(table, &written[sorted[i] - entries], sizeof *written);
    free(written);
    free((void *)sorted);
}
