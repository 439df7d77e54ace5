#include "hotspot/scopes.h"

#include <inttypes.h>

enum value_code {
    CODE_LOCATION,
    CODE_INT,
    CODE_OOP,
    CODE_LONG,
    CODE_DOUBLE,
};

enum location_type {
    LOCATION_INVALID,
    LOCATION_NORMAL,
    LOCATION_OOP,
    LOCATION_INT_IN_LONG,
    LOCATION_LONG,
    LOCATION_DOUBLE = 6,
    LOCATION_NARROW_OOP = 9,
};

enum {
    LOCATION_TYPE_MASK = 0xf,
    LOCATION_IS_REGISTER = 0x10,
    LOCATION_SHIFT = 5,
    /** Locations count in halves of a word, in registers as on the stack. */
    HALF_WORD = 4,
    HALVES_PER_WORD = 2,
};

/** The first of `count` sorted records whose int at `key` is not below `wanted`. */
static uint64_t search(struct hs_guest *guest, uint64_t key, uint64_t stride, uint64_t count,
                       int64_t wanted)
{
    uint64_t low = 0;
    for (uint64_t high = count; low < high;) {
        uint64_t middle = (low + high) / 2;
        if (hs_int(guest, key + middle * stride) < wanted)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct hs_pc_desc hs_find_pc_desc(struct hs_walk *walk, const struct hs_frame *frame, uint64_t pc)
{
    struct hs_guest *guest = &walk->guest;
    const struct hs_structs *vm = walk->structs;
    uint64_t first = frame->nmethod.pc_descs;
    uint64_t end = frame->nmethod.pc_descs_end;
    uint64_t count = first < end && vm->pc_desc.size ? (end - first) / vm->pc_desc.size : 0;
    int64_t offset = (int64_t)(pc - frame->blob.code_begin);
    uint64_t index = search(guest, first + vm->pc_desc.pc, vm->pc_desc.size, count, offset);
    if (index == count)
        return (struct hs_pc_desc){0};
    uint64_t found = first + index * vm->pc_desc.size;
    return (struct hs_pc_desc){
        .is_exact = hs_int(guest, found + vm->pc_desc.pc) == offset,
        .scope = (uint32_t)hs_int(guest, found + vm->pc_desc.scope),
    };
}

/** Indexes into an nmethod's tables of oops and of metadata count from 1. */
static uint64_t table_entry(struct hs_walk *walk, uint64_t table, uint64_t index)
{
    return index ? hs_word(&walk->guest, table + (index - 1) * HS_WORD) : 0;
}

struct hs_scope hs_read_scope(struct hs_walk *walk, const struct hs_frame *frame, uint32_t offset)
{
    struct hs_guest *guest = &walk->guest;
    uint64_t scopes = frame->nmethod.scopes;
    uint64_t cursor = scopes + offset;
    struct hs_scope scope;
    scope.parent = hs_read_compressed(guest, &cursor);
    scope.method = table_entry(walk, frame->nmethod.metadata, hs_read_compressed(guest, &cursor));
    scope.bci = (int32_t)(hs_read_compressed(guest, &cursor) - 1);
    uint32_t locals = hs_read_compressed(guest, &cursor);
    scope.locals = locals ? scopes + locals : 0;
    // Parents are written first, which also rules out a circle.
    if (scope.parent >= offset)
        hs_fail(guest, "the scope at 0x%" PRIx64 " is malformed", scopes + offset);
    return scope;
}

bool hs_is_safepoint(struct hs_walk *walk, const struct hs_frame *frame, uint64_t pc)
{
    struct hs_guest *guest = &walk->guest;
    const struct hs_structs *vm = walk->structs;
    uint64_t maps = hs_word(guest, frame->blob.address + vm->blob.oop_maps);
    if (!maps || !frame->blob.frame_size)
        return false;
    // By its last call, a deoptimiser stands on frames that are yet to be filled in.
    uint32_t count =
        (uint32_t)hs_int(guest, maps + vm->oop_maps.count) - (frame->code == HS_DEOPTIMISER);
    uint64_t pcs = maps + vm->oop_maps.size + vm->oop_map_pair.pc;
    int64_t offset = (int64_t)(pc - frame->blob.code_begin);
    uint64_t index = search(guest, pcs, vm->oop_map_pair.size, count, offset);
    return index != count && hs_int(guest, pcs + index * vm->oop_map_pair.size) == offset;
}

static bool fetch(struct hs_walk *walk, const struct hs_frame *frame, uint32_t location,
                  size_t size, uint64_t *bits)
{
    const struct hs_arch *arch = walk->arch;
    uint32_t index = location >> LOCATION_SHIFT;
    if (location & LOCATION_IS_REGISTER) {
        uint32_t kept = index / HALVES_PER_WORD - arch->kept.encoding;
        return kept < arch->kept.count &&
               hs_find_register(walk, frame, arch->kept.number + kept, bits);
    }
    uint64_t sp = hs_sp(walk, frame) + walk->guest.host->target->stack_bias;
    *bits = hs_read(&walk->guest, sp + (uint64_t)index * HALF_WORD, size);
    return true;
}

static uint64_t widen_oop(struct hs_walk *walk, uint32_t narrow)
{
    const struct hs_structs *vm = walk->structs;
    unsigned shift = (unsigned)hs_int(&walk->guest, vm->statics.narrow_oop_shift) % 64;
    uint64_t base = hs_word(&walk->guest, vm->statics.narrow_oop_base);
    return narrow ? base + ((uint64_t)narrow << shift) : 0;
}

static struct hs_value read_location(struct hs_walk *walk, const struct hs_frame *frame,
                                     uint32_t location)
{
    static const struct {
        uint8_t size;
        char type;
    } types[LOCATION_TYPE_MASK + 1] = {
        [LOCATION_NORMAL] = {HALF_WORD, '\0'},   [LOCATION_OOP] = {HS_WORD, 'L'},
        [LOCATION_INT_IN_LONG] = {HS_WORD, 'I'}, [LOCATION_LONG] = {HS_WORD, 'J'},
        [LOCATION_DOUBLE] = {HS_WORD, 'D'},      [LOCATION_NARROW_OOP] = {HALF_WORD, 'L'},
    };
    uint32_t type = location & LOCATION_TYPE_MASK;
    struct hs_value value = {.state = HS_VALUE_LOST, .type = types[type].type};
    if (type == LOCATION_INVALID)
        return (struct hs_value){.state = HS_VALUE_DEAD};
    if (!types[type].size || !fetch(walk, frame, location, types[type].size, &value.bits))
        return value;
    if (type == LOCATION_NARROW_OOP)
        value.bits = widen_oop(walk, (uint32_t)value.bits);
    value.state = HS_VALUE_KNOWN;
    return value;
}

static uint64_t read_signed(struct hs_guest *guest, uint64_t *cursor)
{
    uint32_t folded = hs_read_compressed(guest, cursor);
    return folded >> 1 ^ (0U - (folded & 1));
}

/** Half of a double is stored with its bits reversed, which makes round numbers short. */
static uint64_t read_reversed(struct hs_guest *guest, uint64_t *cursor)
{
    uint32_t stored = hs_read_compressed(guest, cursor);
    uint64_t half = 0;
    for (int i = 0; i < 32; i++)
        half = half << 1 | (stored >> i & 1);
    return half;
}

struct hs_values hs_begin_values(struct hs_walk *walk, const struct hs_scope *scope)
{
    struct hs_values values = {.cursor = scope->locals};
    values.count = hs_read_compressed(&walk->guest, &values.cursor);
    return values;
}

struct hs_value hs_next_value(struct hs_walk *walk, const struct hs_frame *frame,
                              struct hs_values *values)
{
    struct hs_guest *guest = &walk->guest;
    uint64_t *cursor = &values->cursor;
    uint64_t first;
    if (!values->count)
        return (struct hs_value){.state = HS_VALUE_LOST};
    values->count--;
    switch (hs_read_compressed(guest, cursor)) {
    case CODE_LOCATION:
        return read_location(walk, frame, hs_read_compressed(guest, cursor));
    case CODE_INT:
        return (struct hs_value){HS_VALUE_KNOWN, 0, read_signed(guest, cursor)};
    case CODE_OOP:
        first = hs_read_compressed(guest, cursor);
        return (struct hs_value){HS_VALUE_KNOWN, 'L',
                                 table_entry(walk, frame->nmethod.oops, first)};
    case CODE_LONG:
        first = read_signed(guest, cursor);
        return (struct hs_value){HS_VALUE_KNOWN, 'J', read_signed(guest, cursor) << 32 | first};
    case CODE_DOUBLE:
        first = read_reversed(guest, cursor);
        return (struct hs_value){HS_VALUE_KNOWN, 'D', first << 32 | read_reversed(guest, cursor)};
    default:
        values->count = 0;
        return (struct hs_value){.state = HS_VALUE_LOST};
    }
}
