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

    MAP_KIND_BITS = 2,
    /** Entries of this kind and the next name a second location. */
    MAP_CALLEE_SAVED = 2,
    MAP_ENTRY_LIMIT = 1 << 14,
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
        .flags = (uint32_t)hs_int(guest, found + vm->pc_desc.flags),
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

struct oop_map {
    /** 0 if there is none. */
    uint64_t address;
    bool is_last;
};

static struct oop_map find_oop_map(struct hs_walk *walk, const struct hs_frame *frame, uint64_t pc)
{
    struct hs_guest *guest = &walk->guest;
    const struct hs_structs *vm = walk->structs;
    uint64_t maps = hs_word(guest, frame->blob.address + vm->blob.oop_maps);
    uint64_t count = maps ? (uint32_t)hs_int(guest, maps + vm->oop_maps.count) : 0;
    uint64_t pairs = maps + vm->oop_maps.size;
    int64_t offset = (int64_t)(pc - frame->blob.code_begin);
    uint64_t index =
        search(guest, pairs + vm->oop_map_pair.pc, vm->oop_map_pair.size, count, offset);
    uint64_t pair = pairs + index * vm->oop_map_pair.size;
    if (index == count || hs_int(guest, pair + vm->oop_map_pair.pc) != offset)
        return (struct oop_map){0};
    uint64_t maps_begin = pairs + count * vm->oop_map_pair.size;
    return (struct oop_map){maps_begin + (uint32_t)hs_int(guest, pair + vm->oop_map_pair.map),
                            index + 1 == count};
}

bool hs_is_safepoint(struct hs_walk *walk, const struct hs_frame *frame, uint64_t pc)
{
    if (!frame->blob.frame_size)
        return false;
    struct oop_map map = find_oop_map(walk, frame, pc);
    // By its last call, a deoptimiser stands on frames that are yet to be filled in.
    return map.address && !(frame->code == HS_DEOPTIMISER && map.is_last);
}

/** Says whether the oop map at the frame's pc has a reference in `where`, a VMReg. */
static bool oop_map_has(struct hs_walk *walk, const struct hs_frame *frame, uint64_t where)
{
    struct hs_guest *guest = &walk->guest;
    const struct hs_structs *vm = walk->structs;
    uint64_t map = find_oop_map(walk, frame, frame->state.pc).address;
    if (!map)
        return false;
    uint64_t cursor = map + vm->oop_map.size;
    int32_t entries = hs_int(guest, map + vm->oop_map.count);
    for (int32_t i = 0; i < entries && i < MAP_ENTRY_LIMIT; i++) {
        uint32_t entry = hs_read_compressed(guest, &cursor);
        if (entry % (1 << MAP_KIND_BITS) >= MAP_CALLEE_SAVED)
            hs_read_compressed(guest, &cursor);
        else if (entry >> MAP_KIND_BITS == where)
            return true;
    }
    return false;
}

static bool fetch(struct hs_walk *walk, const struct hs_frame *frame, uint32_t location,
                  size_t size, uint64_t *bits)
{
    const struct hs_arch *arch = walk->arch;
    uint32_t index = location >> LOCATION_SHIFT;
    if (!(location & LOCATION_IS_REGISTER)) {
        uint64_t sp = hs_sp(walk, frame) + walk->guest.host->target->stack_bias;
        *bits = hs_read(&walk->guest, sp + (uint64_t)index * HALF_WORD, size);
        return true;
    }
    uint32_t encoding = index / HALVES_PER_WORD;
    return encoding < arch->register_count &&
           hs_find_register(walk, frame,
                            arch->dwarf_numbers ? arch->dwarf_numbers[encoding] : encoding, bits);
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
        [LOCATION_NORMAL] = {4, 0}, [LOCATION_OOP] = {8, 'L'},    [LOCATION_INT_IN_LONG] = {8, 'I'},
        [LOCATION_LONG] = {8, 'J'}, [LOCATION_DOUBLE] = {8, 'D'}, [LOCATION_NARROW_OOP] = {4, 'L'},
    };
    uint32_t type = location & LOCATION_TYPE_MASK;
    struct hs_value value = {HS_VALUE_LOST, types[type].type, 0};
    if (type == LOCATION_INVALID)
        return (struct hs_value){.state = HS_VALUE_DEAD};
    if (!types[type].size || !fetch(walk, frame, location, types[type].size, &value.bits))
        return value;
    if (value.type == 'L') {
        // The collector moves only what the oop map lists, so any other reference may be stale.
        uint64_t where = location >> LOCATION_SHIFT;
        if (!(location & LOCATION_IS_REGISTER))
            where += hs_word(&walk->guest, walk->structs->statics.first_stack_register);
        if (!oop_map_has(walk, frame, where))
            return value;
    }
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

struct hs_value hs_read_value(struct hs_walk *walk, const struct hs_frame *frame, uint64_t *cursor)
{
    struct hs_guest *guest = &walk->guest;
    uint64_t first;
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
        return (struct hs_value){.state = HS_VALUE_OPAQUE};
    }
}
