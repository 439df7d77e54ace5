#include "emulated/synth/ehabi/opcodes.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/synth/ehabi/words.h"
#include "emulated/synth/table_writer.h"
#include "tables/dwarf/abi.h"
#include "tables/ehabi/constants.h"

#include <stdlib.h>

enum {
    D0 = UNWIND_FIRST_VECTOR,
    D8 = D0 + 8,
    D15 = D0 + 15,
    /** No rule of ours counts from it. */
    R0 = 0,
    DOUBLE_SIZE = 8,
    /** Of the registers that the short forms name. */
    SHORT_RUN_LIMIT = 8,
};

struct encoder {
    struct bytes *out;
    uint64_t words;
    /** The virtual sp, less the CFA. */
    int64_t position;
    /** So many bytes below the CFA are sure to be the frame's, and so safe to read. */
    int64_t depth;
};

/** Where a register is saved, less the CFA. */
struct slot {
    uint32_t reg;
    int64_t position;
};

static void put(struct encoder *encoder, uint32_t byte)
{
    bytes_add_word(encoder->out, 1, byte);
}

/** An opcode of two bytes, which pops `size` bytes. */
static void put_pop(struct encoder *encoder, uint32_t opcode, uint32_t operand, uint32_t size)
{
    put(encoder, opcode | operand >> 8);
    put(encoder, operand);
    encoder->position += size;
}

static void put_long_add(struct encoder *encoder, int64_t distance)
{
    put(encoder, EHABI_LONG_ADD);
    bytes_add_uleb(encoder->out, (uint64_t)(distance - EHABI_LONG_ADD_BASE) / EHABI_WORD_SIZE);
    encoder->position += distance;
}

static void move_to(struct encoder *encoder, int64_t position)
{
    int64_t distance = position - encoder->position;
    if (distance >= EHABI_LONG_ADD_BASE)
        put_long_add(encoder, distance);
    else if (distance > 0 && encoder->words & WORD(ULEB_VSP))
        put_long_add(encoder, EHABI_LONG_ADD_BASE + distance);
    while ((distance = position - encoder->position) != 0) {
        int64_t step =
            labs(distance) < EHABI_SHORT_MOVE_LIMIT ? labs(distance) : EHABI_SHORT_MOVE_LIMIT;
        put(encoder,
            (distance > 0 ? EHABI_ADD : EHABI_SUBTRACT) | (uint32_t)(step / EHABI_WORD_SIZE - 1));
        encoder->position += distance > 0 ? step : -step;
    }
}

/** They are all below r4, or none is. */
static void pop_core(struct encoder *encoder, uint32_t mask)
{
    uint32_t size = (uint32_t)__builtin_popcount(mask) * EHABI_WORD_SIZE;
    uint32_t run = (mask & ~(1U << EHABI_LR)) >> EHABI_R4;
    if (mask < 1U << EHABI_R4) {
        put_pop(encoder, EHABI_POP_LOW, mask, size);
    } else if (!run || run & (run + 1) || run >> SHORT_RUN_LIMIT ||
               encoder->words & WORD(LONG_POPS)) {
        put_pop(encoder, EHABI_POP_MASK, mask >> EHABI_R4, size);
    } else {
        put(encoder, (mask >> EHABI_LR ? EHABI_POP_FROM_R4_AND_LR : EHABI_POP_FROM_R4) |
                         (uint32_t)(__builtin_popcount(run) - 1));
        encoder->position += size;
    }
}

/** They are all below d16. */
static void pop_doubles(struct encoder *encoder, uint32_t first, uint32_t count)
{
    bool is_old = encoder->words & WORD(FSTMFDX);
    uint32_t size = count * DOUBLE_SIZE + (is_old ? EHABI_WORD_SIZE : 0);
    if (first != D8 || encoder->words & WORD(LONG_POPS)) {
        put_pop(encoder, is_old ? EHABI_POP_FSTMFDX_RANGE : EHABI_POP_VPUSH_RANGE,
                (first - D0) << 4 | (count - 1), size);
        return;
    }
    put(encoder, (is_old ? EHABI_POP_FSTMFDX_FROM_D8 : EHABI_POP_VPUSH_FROM_D8) | (count - 1));
    encoder->position += size;
}

/** Whether one opcode can pop both. */
static bool follows(const struct slot *slot, const struct slot *before)
{
    if (before->reg >= D0)
        return slot->reg == before->reg + 1 && slot->position == before->position + DOUBLE_SIZE;
    return slot->reg > before->reg && slot->reg < D0 && before->reg != EHABI_SP &&
           (slot->reg < EHABI_R4) == (before->reg < EHABI_R4) &&
           slot->position == before->position + EHABI_WORD_SIZE;
}

static int by_position(const void *left, const void *right)
{
    int64_t a = ((const struct slot *)left)->position;
    int64_t b = ((const struct slot *)right)->position;
    return (a > b) - (a < b);
}

static void pop_slots(struct encoder *encoder, struct slot *slots, size_t count)
{
    qsort(slots, count, sizeof *slots, by_position);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && !(encoder->words & WORD(SINGLE_POPS)) &&
               follows(&slots[end], &slots[end - 1]))
            end++;
        move_to(encoder, slots[first].position);
        uint32_t mask = 0;
        for (size_t i = first; i < end && slots[i].reg < D0; i++)
            mask |= 1U << slots[i].reg;
        if (mask)
            pop_core(encoder, mask);
        else
            pop_doubles(encoder, slots[first].reg, (uint32_t)(end - first));
    }
}

/** Pops registers from the wrong place, before pop_slots() does so from the right one. */
static void pop_too_soon(struct encoder *encoder, const struct slot *slots, size_t count)
{
    enum {
        D15_TO_D30_SIZE = 16 * DOUBLE_SIZE
    };
    if (count && slots->reg < D0 && encoder->depth >= EHABI_WORD_SIZE) {
        move_to(encoder, -EHABI_WORD_SIZE);
        pop_core(encoder, 1U << slots->reg);
    }
    if (count && slots[count - 1].reg == D15 && encoder->depth >= D15_TO_D30_SIZE) {
        move_to(encoder, -D15_TO_D30_SIZE);
        put_pop(encoder, EHABI_POP_VPUSH_RANGE, 0xff, D15_TO_D30_SIZE);
    }
}

/** Pops registers that no caller has a use for, each from just below the CFA. */
static void pop_unused(struct encoder *encoder)
{
    static const struct {
        uint64_t word;
        uint8_t bytes[2];
        uint8_t byte_count;
        uint8_t size;
    } pops[] = {
        {WORD(SCRATCH_POPS), {EHABI_POP_LOW, 0x1}, 2, 4},                 // r0
        {WORD(SCRATCH_POPS), {EHABI_POP_LOW, 0xf}, 2, 16},                // r0 to r3
        {WORD(SCRATCH_POPS), {EHABI_POP_MASK | 1, 0}, 2, 4},              // ip
        {WORD(SCRATCH_POPS), {EHABI_POP_VPUSH_RANGE, 0x07}, 2, 64},       // d0 to d7
        {WORD(SCRATCH_POPS), {EHABI_POP_VPUSH_HIGH_RANGE, 0x0f}, 2, 128}, // d16 to d31
        {WORD(WMMX_POPS), {EHABI_POP_WMMX_FROM_WR10 | 5}, 1, 48},         // wR10 to wR15
        {WORD(WMMX_POPS), {EHABI_POP_WMMX_RANGE, 0xe1}, 2, 16},           // wR14 and wR15
        {WORD(WMMX_POPS), {EHABI_POP_WMMX_CONTROL, 0xb}, 2, 12},          // wCGR0, 1 and 3
        {WORD(PAC_POP), {EHABI_POP_AUTHENTICATION_CODE, EHABI_SP_IS_MODIFIER}, 2, 4},
    };
    for (size_t i = 0; i < COUNT_OF(pops); i++) {
        if (!(encoder->words & pops[i].word) || pops[i].size > encoder->depth)
            continue;
        move_to(encoder, -pops[i].size);
        bytes_add(encoder->out, pops[i].bytes, pops[i].byte_count);
        encoder->position = 0;
    }
}

static void pop_sp(struct encoder *encoder, int64_t position)
{
    move_to(encoder, position);
    pop_core(encoder, 1U << (encoder->words & WORD(POPPED_BASE) ? R0 : EHABI_SP));
    if (encoder->words & WORD(POPPED_BASE))
        put(encoder, EHABI_SET_FROM_REGISTER | R0);
}

static bool find_frame(struct encoder *encoder, const struct rule *cfa)
{
    if (cfa->base != EHABI_SP)
        put(encoder, EHABI_SET_FROM_REGISTER | cfa->base);
    encoder->position = -cfa->offset;
    if (cfa->kind == RULE_CFA_STORED) {
        pop_sp(encoder, 0);
        encoder->position = -(int64_t)cfa->extra;
    }
    encoder->depth = -encoder->position;
    return cfa->kind == RULE_CFA || cfa->kind == RULE_CFA_STORED;
}

static bool leave_frame(struct encoder *encoder, const struct rule *sp)
{
    switch (sp->kind) {
    case RULE_RESTORE:
        pop_unused(encoder);
        move_to(encoder, 0);
        return true;
    case RULE_VALUE:
        move_to(encoder, sp->offset);
        return true;
    case RULE_OFFSET:
        pop_sp(encoder, sp->offset);
        return true;
    case RULE_REGISTER:
        put(encoder, EHABI_SET_FROM_REGISTER | sp->base);
        return true;
    default:
        return false;
    }
}

bool ehabi_add_opcodes(struct bytes *opcodes, const struct cfi_state *state, uint64_t words)
{
    struct encoder encoder = {opcodes, .words = words};
    struct slot slots[REGISTER_LIMIT];
    size_t count = 0;
    for (uint32_t reg = 0; reg < REGISTER_LIMIT; reg++) {
        const struct rule *rule = &state->columns[reg];
        if (reg == EHABI_SP || rule->kind == RULE_RESTORE || rule->kind == RULE_SAME_VALUE)
            continue;
        if (rule->kind != RULE_OFFSET)
            return false;
        slots[count++] =
            (struct slot){reg == EHABI_LR && words & WORD(POP_PC) ? EHABI_PC : reg, rule->offset};
    }
    if (!find_frame(&encoder, &state->cfa))
        return false;
    // A rule for the sp puts the CFA above the frame.
    if (words & WORD(REPEATED_POPS) && state->columns[EHABI_SP].kind == RULE_RESTORE)
        pop_too_soon(&encoder, slots, count);
    pop_slots(&encoder, slots, count);
    return leave_frame(&encoder, &state->columns[EHABI_SP]);
}

void ehabi_add_signal_opcodes(struct bytes *opcodes, const struct arch *arch, uint64_t words)
{
    const uint32_t low = (1U << EHABI_R4) - 1;
    struct encoder encoder = {opcodes, .words = words};
    move_to(&encoder,
            (int64_t)(arch->signals->saved->offset - arch->signals->trampoline_sp_offset));
    pop_core(&encoder, low);
    pop_core(&encoder, UINT16_MAX & ~low);
}

/** Idle moves come first, so that the opcodes which matter are in the last words. */
static void lengthen(struct bytes *opcodes, size_t size)
{
    static const uint8_t idle[EHABI_WORD_SIZE] = {EHABI_ADD | 1, EHABI_SUBTRACT, EHABI_ADD,
                                                  EHABI_SUBTRACT | 1};
    struct bytes longer = {0};
    while (longer.size + opcodes->size < size)
        bytes_add(&longer, idle, sizeof idle);
    bytes_add(&longer, opcodes->data, opcodes->size);
    bytes_deinit(opcodes);
    *opcodes = longer;
}

void ehabi_end_opcodes(struct bytes *opcodes, size_t header_size, uint64_t words)
{
    // Together they move nothing, and no single byte does that.
    static const uint8_t idle[] = {EHABI_ADD, EHABI_ADD, EHABI_SUBTRACT | 1};
    bool is_implicit = words & WORD(IMPLICIT_FINISH);
    if (words & WORD(PAST_FINISH))
        bytes_add(opcodes, (const uint8_t[]){EHABI_FINISH, EHABI_ADD | 1}, 2);
    else if (words & WORD(EXPLICIT_FINISH))
        bytes_add_word(opcodes, 1, EHABI_FINISH);
    while ((header_size + opcodes->size) % EHABI_WORD_SIZE) {
        if (is_implicit)
            bytes_add(opcodes, idle, sizeof idle);
        else
            bytes_add_word(opcodes, 1, EHABI_FINISH);
    }
    if (words & WORD(LONGEST_ENTRY))
        lengthen(opcodes, (size_t)(1 + UINT8_MAX) * EHABI_WORD_SIZE - header_size);
}

void ehabi_corrupt(struct bytes *opcodes, const struct arch *arch, const uint8_t *genes)
{
    // Each with the bits that may vary. Random bytes alone would mostly move the sp.
    static const uint8_t kinds[][2] = {
        {EHABI_ADD, 0x07},
        {EHABI_SUBTRACT, 0x07},
        {EHABI_POP_MASK, 0x0f},
        {EHABI_SET_FROM_REGISTER, 0x0f},
        {EHABI_POP_FROM_R4, 0x0f},
        {EHABI_FINISH, 0x0f},
        {EHABI_POP_WMMX_FROM_WR10, 0x1f},
        {0, 0xff},
    };
    (void)arch;
    for (size_t i = 0; i <= genes[0] % (CORRUPTION_GENE_COUNT / 4U); i++) {
        const uint8_t *kind = kinds[genes[1 + 2 * i] % COUNT_OF(kinds)];
        bytes_add_word(opcodes, 1, (uint64_t)(kind[0] | (genes[2 + 2 * i] & kind[1])));
    }
}
