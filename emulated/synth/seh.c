#include "emulated/synth/seh.h"

#include "emulated/synth/win64_dialect.h"

#include <stdlib.h>

enum {
    STACK_UNIT = 8,
    SMALL_ALLOCATION_LIMIT = 128,
};

void seh_deinit(struct seh *seh)
{
    free(seh->entries.items);
    free(seh->slots.items);
    free(seh->epilogs.items);
}

size_t seh_entry_since(const struct seh *seh, uint64_t start)
{
    if (seh->entries.count == 0 || seh_current(seh)->begin < start)
        return SEH_NO_ENTRY;
    return seh_current(seh)->is_indirect ? seh_current(seh)->parent : seh->entries.count - 1;
}

void seh_proc(struct seh *seh, uint64_t at, uint64_t limit)
{
    size_t index = seh->entries.count;
    *VECTOR_ADD(&seh->entries) = (struct seh_entry){.begin = at,
                                                    .end = limit,
                                                    .parent = index,
                                                    .primary = index,
                                                    .first_slot = seh->slots.count,
                                                    .first_epilog = seh->epilogs.count};
}

void seh_chain(struct seh *seh, size_t parent, uint64_t at, uint64_t limit)
{
    seh_proc(seh, at, limit);
    struct seh_entry *entry = seh_current(seh);
    entry->parent = parent;
    entry->primary = seh->entries.items[parent].primary;
    entry->frame_register = seh->entries.items[parent].frame_register;
    entry->frame_offset = seh->entries.items[parent].frame_offset;
    entry->dialect = seh->entries.items[parent].dialect;
}

void seh_indirect(struct seh *seh, uint64_t at)
{
    seh_chain(seh, seh->entries.count - 1, at, SEH_NO_LIMIT);
    seh_current(seh)->is_indirect = true;
}

void seh_endproc(struct seh *seh, uint64_t at)
{
    for (size_t i = seh_current(seh)->primary; i < seh->entries.count; i++)
        if (seh->entries.items[i].begin <= at && at < seh->entries.items[i].end)
            seh->entries.items[i].end = at;
}

static void add_slot(struct seh *seh, uint32_t bits, bool is_first)
{
    *VECTOR_ADD(&seh->slots) = (struct seh_slot){(uint16_t)bits, is_first};
    seh_current(seh)->slot_count++;
}

static void add_code(struct seh *seh, uint64_t at, enum seh_operation operation, uint32_t detail)
{
    add_slot(seh, seh_code(at - seh_current(seh)->begin, operation, detail), true);
}

/** Adds it in units if that fits one slot, and otherwise in bytes. Returns true for the second. */
static bool add_operand(struct seh *seh, uint32_t bytes, uint32_t unit)
{
    bool is_far = bytes / unit > UINT16_MAX || seh_current(seh)->dialect & WIN64_DIALECT(FAR_CODES);
    if (is_far)
        add_slot(seh, bytes >> 16, false);
    add_slot(seh, is_far ? bytes : bytes / unit, false);
    return is_far;
}

void seh_pushreg(struct seh *seh, uint64_t at, uint32_t reg)
{
    add_code(seh, at, UWOP_PUSH_NONVOL, reg);
}

void seh_pushflags(struct seh *seh, uint64_t at)
{
    add_code(seh, at, UWOP_ALLOC_SMALL, 0);
}

void seh_stackalloc(struct seh *seh, uint64_t at, uint32_t size)
{
    if (size <= SMALL_ALLOCATION_LIMIT &&
        !(seh_current(seh)->dialect & WIN64_DIALECT_RANGE(LARGE_CODES, FAR_CODES)))
        add_code(seh, at, UWOP_ALLOC_SMALL, size / STACK_UNIT - 1);
    else
        add_code(seh, at, UWOP_ALLOC_LARGE, add_operand(seh, size, STACK_UNIT) ? 1 : 0);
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

void seh_epilog(struct seh *seh, uint64_t first_pop, uint64_t ending)
{
    *VECTOR_ADD(&seh->epilogs) = first_pop;
    seh_current(seh)->epilog_count++;
    // Of a jump, as of a return, one byte counts.
    seh_current(seh)->epilog_size = (uint8_t)(ending + 1 - first_pop);
}
