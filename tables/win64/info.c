#include "tables/win64/info.h"

enum {
    HEADER_SIZE = 4,
    VERSION_BITS = 3,
    FLAG_HANDLERS = 3,
    FLAG_CHAININFO = 4,
    /** Set in an entry's `info`, it makes that the offset of another entry. */
    INDIRECT = 1,
    FRAME_OFFSET_UNIT = 16,
    VECTOR_SIZE = 16,
};

_Static_assert(sizeof(struct win64_entry) == WIN64_ENTRY_SIZE, "entries are read in place");

static bool read_at(const struct unwind_memory *memory, uint64_t address, void *buffer, size_t size)
{
    return size == 0 || memory->read(memory->context, address, buffer, size);
}

enum cfi_lookup win64_find_entry(const struct win64_table *table,
                                 const struct unwind_memory *memory, uint64_t pc,
                                 struct win64_entry *entry)
{
    uint64_t offset = pc - table->base;
    for (uint64_t low = 0, high = table->count; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        if (!read_at(memory, table->address + middle * sizeof *entry, entry, sizeof *entry))
            return CFI_MALFORMED;
        if (offset < entry->begin)
            high = middle;
        else if (offset >= entry->end)
            low = middle + 1;
        else if (entry->info & INDIRECT &&
                 !read_at(memory, table->base + entry->info - INDIRECT, entry, sizeof *entry))
            return CFI_MALFORMED;
        else
            return CFI_FOUND;
    }
    return CFI_NO_FDE;
}

static struct win64_code split_slot(uint16_t slot)
{
    return (struct win64_code){(uint8_t)slot, slot >> 8 & 0xf, (uint8_t)(slot >> 12), 0};
}

/** 0 for a code that is not valid. */
static size_t slots_taken(const struct win64_info *info, struct win64_code code)
{
    switch (code.operation) {
    case UWOP_PUSH_NONVOL:
    case UWOP_ALLOC_SMALL:
        return 1;
    case UWOP_SET_FPREG:
        return info->frame_register != 0;
    case UWOP_PUSH_MACHFRAME:
        return code.detail <= 1;
    case UWOP_EPILOG:
        return info->version == 2;
    case UWOP_ALLOC_LARGE:
        return code.detail <= 1 ? 2U + code.detail : 0;
    case UWOP_SAVE_NONVOL:
    case UWOP_SAVE_XMM128:
        return 2;
    case UWOP_SAVE_NONVOL_FAR:
    case UWOP_SAVE_XMM128_FAR:
        return 3;
    default:
        return 0;
    }
}

bool win64_next_code(const struct win64_info *info, size_t *slot, struct win64_code *code)
{
    if (*slot >= info->slot_count)
        return false;
    const uint16_t *slots = &info->slots[*slot];
    *code = split_slot(*slots);
    size_t taken = slots_taken(info, *code);
    if (taken == 0 || taken > info->slot_count - *slot)
        return false;
    if (code->operation == UWOP_ALLOC_SMALL)
        code->amount = (code->detail + 1U) * UNWIND_WORD_SIZE;
    else if (taken == 2)
        code->amount =
            slots[1] *
            (uint32_t)(code->operation == UWOP_SAVE_XMM128 ? VECTOR_SIZE : UNWIND_WORD_SIZE);
    else if (taken == 3)
        code->amount = slots[1] | (uint32_t)slots[2] << 16;
    *slot += taken;
    return true;
}

static bool codes_are_valid(const struct win64_info *info)
{
    size_t slot = 0;
    for (struct win64_code code; win64_next_code(info, &slot, &code);)
        continue;
    return slot == info->slot_count;
}

bool win64_read_info(const struct win64_source *source, struct win64_entry entry,
                     struct win64_info *info)
{
    uint64_t address = source->table->base + entry.info;
    uint8_t header[HEADER_SIZE];
    if (!read_at(source->memory, address, header, sizeof header))
        return false;
    unsigned flags = header[0] >> VERSION_BITS;
    info->entry = entry;
    info->version = header[0] & ((1U << VERSION_BITS) - 1);
    info->is_chained = flags & FLAG_CHAININFO;
    info->prolog_size = header[1];
    info->slot_count = header[2];
    info->frame_register = header[3] & 0xf;
    info->frame_offset = (uint32_t)(header[3] >> 4) * FRAME_OFFSET_UNIT;
    if (info->version < 1 || info->version > 2 || (info->is_chained && flags & FLAG_HANDLERS))
        return false;

    uint64_t after_slots =
        address + HEADER_SIZE + ((info->slot_count + 1) & ~1UL) * sizeof(uint16_t);
    return read_at(source->memory, address + HEADER_SIZE, info->slots,
                   info->slot_count * sizeof(uint16_t)) &&
           codes_are_valid(info) &&
           (!info->is_chained ||
            read_at(source->memory, after_slots, &info->parent, sizeof info->parent));
}

bool win64_find_primary(const struct win64_source *source, struct win64_entry *entry)
{
    struct win64_info info;
    for (int links = 0; links <= WIN64_CHAIN_LIMIT && win64_read_info(source, *entry, &info);
         links++) {
        if (!info.is_chained)
            return true;
        *entry = info.parent;
    }
    return false;
}
