#include "hotspot/lookahead.h"

#include "support/endian.h"
#include "support/map.h"

#include <stdlib.h>
#include <string.h>

enum {
    /** The longest intrinsics, unrolled digests, have a few thousand instructions. */
    STEP_LIMIT = 1 << 14,
    CACHE_SIZE = 1 << 12,
    /** How far under the sp a word may still be of use. */
    RED_ZONE = 128,
};

/** Code is patched and replaced, so an entry holds only while the bytes are the same. */
struct cached {
    uint64_t pc;
    uint8_t bytes[HS_INSTRUCTION_LIMIT];
    struct hs_instruction instruction;
};

struct store {
    struct hs_term address;
    struct hs_term value;
    bool is_by_sp;
};

struct hs_lookahead {
    const struct hs_instruction_set *set;
    void *decoder;
    struct cached cache[CACHE_SIZE];

    /* The search in hand. */
    uint64_t begin;
    uint64_t end;
    uint64_t stack_start;
    uint64_t stack_end;
    uint32_t unknown_count;
    size_t step_count;
    /** Those of the path in hand, oldest first. */
    VECTOR(struct store) stores;
    VECTOR(struct hs_path) untried;
    struct map seen_jumps;
};

struct hs_lookahead *hs_lookahead_create(const struct hs_instruction_set *set)
{
    void *decoder = set->open ? set->open() : NULL;
    if (set->open && !decoder)
        return NULL;
    struct hs_lookahead *lookahead = allocate(1, sizeof(*lookahead));
    lookahead->set = set;
    lookahead->decoder = decoder;
    return lookahead;
}

void hs_lookahead_destroy(struct hs_lookahead *lookahead)
{
    if (!lookahead)
        return;
    if (lookahead->decoder)
        lookahead->set->close(lookahead->decoder);
    free(lookahead->stores.items);
    free(lookahead->untried.items);
    free(lookahead);
}

/** NULL if it is out of range, or cannot be read or decoded. */
static const struct hs_instruction *fetch(struct hs_walk *walk, uint64_t pc)
{
    struct hs_lookahead *lookahead = walk->lookahead;
    if (pc < lookahead->begin || pc >= lookahead->end)
        return NULL;
    uint8_t bytes[HS_INSTRUCTION_LIMIT];
    size_t size = lookahead->end - pc < sizeof(bytes) ? lookahead->end - pc : sizeof(bytes);
    hs_read_bytes(&walk->guest, pc, bytes, size);
    if (walk->guest.has_failed)
        return NULL;
    struct cached *cached = &lookahead->cache[(pc ^ pc / CACHE_SIZE) % CACHE_SIZE];
    if (cached->pc == pc && cached->instruction.size <= size &&
        memcmp(cached->bytes, bytes, cached->instruction.size) == 0)
        return &cached->instruction;

    struct hs_instruction instruction = {0};
    if (!lookahead->set->decode(lookahead->decoder, pc, bytes, size, &instruction))
        return NULL;
    *cached = (struct cached){.pc = pc, .instruction = instruction};
    memcpy(cached->bytes, bytes, instruction.size);
    return &cached->instruction;
}

static struct hs_term new_unknown(struct hs_walk *walk)
{
    return (struct hs_term){++walk->lookahead->unknown_count, 0};
}

static struct hs_term operand(struct hs_walk *walk, const struct hs_path *path, uint8_t number)
{
    if (number == HS_OTHER)
        return new_unknown(walk);
    return number == HS_ZERO ? (struct hs_term){0} : path->registers[number];
}

static struct hs_term evaluate(struct hs_walk *walk, const struct hs_path *path, struct hs_sum sum)
{
    struct hs_term index = operand(walk, path, sum.index);
    struct hs_term result = operand(walk, path, sum.base);
    result.offset += index.offset * (uint64_t)sum.scale + sum.constant;
    return index.unknown ? new_unknown(walk) : result;
}

static const struct store *find_store(const struct hs_walk *walk, const struct hs_path *path,
                                      struct hs_term address, bool only_by_sp)
{
    for (size_t i = path->store_count; i-- > 0;) {
        const struct store *store = &walk->lookahead->stores.items[i];
        if (store->address.unknown == address.unknown && store->address.offset == address.offset &&
            (store->is_by_sp || !only_by_sp))
            return store;
    }
    return NULL;
}

bool hs_path_has_pushed(const struct hs_walk *walk, const struct hs_path *path,
                        struct hs_term address)
{
    return find_store(walk, path, address, true);
}

struct hs_term hs_path_load(struct hs_walk *walk, const struct hs_path *path,
                            struct hs_term address)
{
    const struct store *store = find_store(walk, path, address, false);
    if (store)
        return store->value;
    struct truestack_walk *host = walk->guest.host;
    uint8_t bytes[HS_WORD];
    bool is_in_stack = address.offset >= walk->lookahead->stack_start &&
                       address.offset < walk->lookahead->stack_end;
    // The path may be one that is never taken, so a read that fails is no failure of the walk.
    if (address.unknown || !is_in_stack || !host->read(host, address.offset, bytes, HS_WORD))
        return new_unknown(walk);
    return (struct hs_term){0, load_word(bytes, HS_WORD, host->target->big_endian)};
}

static void store(struct hs_walk *walk, struct hs_path *path, const struct hs_effect *effect,
                  struct hs_term address)
{
    const struct truestack_target *target = walk->guest.host->target;
    // Some stubs replace their return address. Until they do, the old one holds.
    if (effect->sum.base == target->fp_register && effect->sum.constant == HS_WORD)
        return;
    walk->lookahead->stores.count = path->store_count++;
    *VECTOR_ADD(&walk->lookahead->stores) = (struct store){
        address, operand(walk, path, effect->subject), effect->sum.base == target->sp_register};
}

static void apply(struct hs_walk *walk, struct hs_path *path, const struct hs_effect *effect)
{
    struct hs_term value = evaluate(walk, path, effect->sum);
    switch (effect->operation) {
    case HS_SET:
        break;
    case HS_AND:
        value = operand(walk, path, effect->sum.base);
        value = value.unknown ? new_unknown(walk)
                              : (struct hs_term){0, value.offset & effect->sum.constant};
        break;
    case HS_LOAD:
        value = hs_path_load(walk, path, value);
        break;
    case HS_STORE:
        store(walk, path, effect, value);
        return;
    }
    if (effect->subject < HS_REGISTER_COUNT)
        path->registers[effect->subject] = value;
}

static void clobber(struct hs_walk *walk, struct hs_path *path, uint64_t registers)
{
    for (registers %= UINT64_C(1) << HS_REGISTER_COUNT; registers; registers &= registers - 1)
        path->registers[__builtin_ctzll(registers)] = new_unknown(walk);
}

static void execute(struct hs_walk *walk, struct hs_path *path,
                    const struct hs_instruction *instruction)
{
    for (size_t i = 0; i < instruction->effect_count; i++)
        apply(walk, path, &instruction->effects[i]);
    clobber(walk, path, instruction->clobbers);
}

static bool is_direct(const struct hs_instruction *instruction)
{
    return instruction->target.base == HS_ZERO &&
           (instruction->flow == HS_JUMP || instruction->flow == HS_BRANCH);
}

/** Leaves the other side of each branch in `untried`. */
static bool try_path(struct hs_walk *walk, struct hs_path *path, hs_observer *observe,
                     void *context)
{
    struct hs_lookahead *lookahead = walk->lookahead;
    const struct hs_instruction *instruction;
    while (++lookahead->step_count < STEP_LIMIT && (instruction = fetch(walk, path->pc))) {
        enum hs_flow flow = instruction->flow;
        uint64_t next = path->pc + instruction->size;
        execute(walk, path, instruction);
        if (flow == HS_NEXT) {
            path->pc = next;
            continue;
        }
        if (flow == HS_TRAP || !map_add_key(&lookahead->seen_jumps, path->pc))
            return false;

        struct hs_term target = evaluate(walk, path, instruction->target);
        // The condition that guards a jump to 0 must lead the other way.
        if (flow == HS_JUMP && !target.unknown && target.offset == 0)
            return false;
        bool is_in_range =
            !target.unknown && target.offset >= lookahead->begin && target.offset < lookahead->end;
        enum hs_sighting sighting = is_in_range && is_direct(instruction)
                                        ? HS_GO_ON
                                        : observe(context, path, instruction, target);
        if (sighting == HS_FOUND || (sighting == HS_DEAD_END && flow != HS_BRANCH))
            return sighting == HS_FOUND;
        if (flow == HS_BRANCH && is_in_range) {
            path->pc = target.offset;
            *VECTOR_ADD(&lookahead->untried) = *path;
        } else if (flow == HS_CALL) {
            clobber(walk, path, ~walk->arch->conventions->preserved);
        }
        path->pc = flow == HS_JUMP || flow == HS_DISPATCH ? target.offset : next;
    }
    return false;
}

static void begin_search(struct hs_walk *walk, const struct hs_frame *frame)
{
    struct hs_lookahead *lookahead = walk->lookahead;
    lookahead->begin = frame->codelet.end ? frame->codelet.begin : frame->blob.code_begin;
    lookahead->end = frame->codelet.end ? frame->codelet.end : frame->blob.code_end;
    lookahead->stack_start = hs_sp(walk, frame) - RED_ZONE;
    lookahead->stack_end = hs_end_of_stack(walk->guest.host, hs_sp(walk, frame));
    lookahead->unknown_count = 0;
    lookahead->step_count = 0;
    lookahead->untried.count = 0;
    struct hs_path *path = VECTOR_ADD(&lookahead->untried);
    *path = (struct hs_path){.pc = frame->state.pc};
    for (uint32_t i = 0; i < HS_REGISTER_COUNT; i++) {
        if (i >= walk->arch->conventions->register_count ||
            !hs_find_register(walk, frame, hs_dwarf_number(i), &path->registers[i].offset))
            path->registers[i] = new_unknown(walk);
    }
}

bool hs_look_ahead(struct hs_walk *walk, const struct hs_frame *frame, hs_observer *observe,
                   void *context)
{
    struct hs_lookahead *lookahead = walk->lookahead;
    bool is_found = false;
    begin_search(walk, frame);
    while (!is_found && lookahead->untried.count) {
        struct hs_path path = lookahead->untried.items[--lookahead->untried.count];
        is_found = try_path(walk, &path, observe, context);
    }
    map_deinit(&lookahead->seen_jumps);
    return is_found;
}
