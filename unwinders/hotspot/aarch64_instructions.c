/* Decoded by hand, since Capstone 4 lacks the atomics and later versions differ in their aliases.
 */
#include "hotspot/instruction.h"
#include "support/endian.h"

enum {
    DISPATCH_REGISTER = 9,
    /** It stands for sp or for zero, as the instruction has it. */
    R31 = 31,
    FIRST_SAVED_VECTOR = 8,
    SAVED_VECTOR_COUNT = 8,
    WORD = 8,
    SIZE = 4,
    PAGE = 4096,
};

enum indexing {
    POST_INDEX = 1,
    OFFSET = 2,
    PRE_INDEX = 3,
};

struct encoded {
    uint32_t word;
    uint64_t pc;
};

static uint32_t bits(struct encoded code, unsigned low, unsigned count)
{
    return code.word >> low & ((1U << count) - 1);
}

static int64_t signed_bits(struct encoded code, unsigned low, unsigned count)
{
    return (int64_t)bits(code, low, count) - ((int64_t)bits(code, low + count - 1, 1) << count);
}

static uint8_t or_sp(struct encoded code, unsigned low)
{
    return (uint8_t)bits(code, low, 5);
}

static uint8_t or_zero(struct encoded code, unsigned low)
{
    return or_sp(code, low) == R31 ? HS_ZERO : or_sp(code, low);
}

static uint8_t vector(uint32_t number)
{
    uint32_t index = number - FIRST_SAVED_VECTOR;
    return index < SAVED_VECTOR_COUNT ? (uint8_t)(HS_FIRST_VECTOR + index) : HS_OTHER;
}

static void go(struct encoded code, enum hs_flow flow, int64_t distance,
               struct hs_instruction *result)
{
    result->flow = flow;
    result->target = hs_offset(HS_ZERO, (int64_t)code.pc + distance * SIZE);
}

static void jump_or_call(struct encoded code, struct hs_instruction *result)
{
    go(code, bits(code, 31, 1) ? HS_CALL : HS_JUMP, signed_bits(code, 0, 26), result);
}

static void branch(struct encoded code, struct hs_instruction *result)
{
    go(code, HS_BRANCH, signed_bits(code, 5, 19), result);
}

static void branch_on_bit(struct encoded code, struct hs_instruction *result)
{
    go(code, HS_BRANCH, signed_bits(code, 5, 14), result);
}

static void go_by_register(struct encoded code, struct hs_instruction *result)
{
    static const enum hs_flow flows[] = {HS_JUMP, HS_CALL, HS_RETURN, HS_TRAP};
    result->target = hs_offset(or_zero(code, 5), 0);
    result->flow = flows[bits(code, 21, 2)];
    if (result->flow == HS_JUMP && result->target.base == DISPATCH_REGISTER)
        result->flow = HS_DISPATCH;
}

static void trap(struct encoded code, struct hs_instruction *result)
{
    go(code, HS_TRAP, 0, result);
}

static void take_address(struct encoded code, struct hs_instruction *result)
{
    int64_t distance = signed_bits(code, 5, 19) * 4 + bits(code, 29, 2);
    int64_t pc = (int64_t)code.pc;
    hs_add_effect(
        result, HS_SET, or_zero(code, 0),
        hs_offset(HS_ZERO, bits(code, 31, 1) ? (pc & -PAGE) + distance * PAGE : pc + distance));
}

static int sign_of_sum(struct encoded code)
{
    return bits(code, 30, 1) ? -1 : 1;
}

/** A sum that sets the flags cannot go to sp. */
static uint8_t destination_of_sum(struct encoded code)
{
    return bits(code, 29, 1) ? or_zero(code, 0) : or_sp(code, 0);
}

static void add_constant(struct encoded code, struct hs_instruction *result)
{
    int64_t constant = (int64_t)bits(code, 10, 12) * (bits(code, 22, 1) ? PAGE : 1);
    hs_add_effect(result, HS_SET, destination_of_sum(code),
                  hs_offset(or_sp(code, 5), sign_of_sum(code) * constant));
}

static void add_extended(struct encoded code, struct hs_instruction *result)
{
    bool is_whole = bits(code, 13, 2) == 3;
    hs_add_effect(result, HS_SET, destination_of_sum(code),
                  (struct hs_sum){or_sp(code, 5), is_whole ? or_zero(code, 16) : HS_OTHER,
                                  (int16_t)(sign_of_sum(code) * (1 << bits(code, 10, 3))), 0});
}

static void add_shifted(struct encoded code, struct hs_instruction *result)
{
    hs_add_effect(result, HS_SET, or_zero(code, 0),
                  (struct hs_sum){or_zero(code, 5), or_zero(code, 16),
                                  (int16_t)(sign_of_sum(code) * (1 << bits(code, 10, 3))), 0});
}

static void move(struct encoded code, struct hs_instruction *result)
{
    hs_add_effect(result, HS_SET, or_zero(code, 0), hs_offset(or_zero(code, 16), 0));
}

/** One run of ones, rotated. */
static int64_t bit_mask(struct encoded code)
{
    uint64_t ones = UINT64_MAX >> (63 - bits(code, 10, 6));
    unsigned rotation = bits(code, 16, 6);
    return (int64_t)(ones >> rotation | ones << (-rotation & 63));
}

static void and_mask(struct encoded code, struct hs_instruction *result)
{
    hs_add_effect(result, HS_AND, or_sp(code, 0), hs_offset(or_zero(code, 5), bit_mask(code)));
}

static void move_mask(struct encoded code, struct hs_instruction *result)
{
    hs_add_effect(result, HS_SET, or_sp(code, 0), hs_offset(HS_ZERO, bit_mask(code)));
}

/** movn, movz and movk */
static void move_wide(struct encoded code, struct hs_instruction *result)
{
    uint8_t subject = or_zero(code, 0);
    unsigned shift = bits(code, 21, 2) * 16;
    int64_t constant = (int64_t)((uint64_t)bits(code, 5, 16) << shift);
    bool keeps = bits(code, 29, 1);
    if (keeps)
        hs_add_effect(result, HS_AND, subject,
                      hs_offset(subject, (int64_t) ~((uint64_t)UINT16_MAX << shift)));
    hs_add_effect(result, HS_SET, subject,
                  hs_offset(keeps ? subject : HS_ZERO, bits(code, 30, 1) ? constant : ~constant));
}

/** Loads or stores the register that is named at bit `low`. */
static void transfer(struct encoded code, unsigned low, bool loads, int64_t size, int64_t offset,
                     struct hs_instruction *result)
{
    uint8_t subject = bits(code, 26, 1) ? vector(bits(code, low, 5)) : or_zero(code, low);
    if (size == WORD)
        hs_add_effect(result, loads ? HS_LOAD : HS_STORE, subject,
                      hs_offset(or_sp(code, 5), offset));
    else if (loads)
        hs_clobber(result, subject);
}

static void write_back(struct encoded code, uint32_t indexing, int64_t offset,
                       struct hs_instruction *result)
{
    if (indexing == POST_INDEX || indexing == PRE_INDEX)
        hs_add_effect(result, HS_SET, or_sp(code, 5), hs_offset(or_sp(code, 5), offset));
}

static void transfer_pair(struct encoded code, struct hs_instruction *result)
{
    int64_t size = 4 << (bits(code, 26, 1) ? bits(code, 30, 2) : bits(code, 31, 1));
    int64_t offset = signed_bits(code, 15, 7) * size;
    uint32_t indexing = bits(code, 23, 2);
    for (unsigned i = 0; i < 2; i++) {
        // The base may be among the registers that are loaded, and then it comes last.
        unsigned slot = or_zero(code, 0) == or_sp(code, 5) ? 1 - i : i;
        transfer(code, slot * 10, bits(code, 22, 1), size,
                 (indexing == POST_INDEX ? 0 : offset) + slot * size, result);
    }
    write_back(code, indexing, offset, result);
}

static void transfer_one(struct encoded code, struct hs_instruction *result)
{
    bool is_vector = bits(code, 26, 1);
    int64_t size = is_vector && bits(code, 23, 1) ? 2 * WORD : 1 << bits(code, 30, 2);
    bool is_scaled = bits(code, 24, 1);
    int64_t offset = is_scaled ? bits(code, 10, 12) * size : signed_bits(code, 12, 9);
    uint32_t indexing = is_scaled ? OFFSET : bits(code, 10, 2);
    bool loads = bits(code, 22, is_vector ? 1 : 2);
    transfer(code, 0, loads, size, indexing == POST_INDEX ? 0 : offset, result);
    write_back(code, indexing, offset, result);
    if (loads && !is_vector && or_zero(code, 0) == HS_ZERO)
        result->flow = HS_POLL;
}

/** ld1 to ld4 and their stores, of whole registers. */
static void transfer_vectors(struct encoded code, struct hs_instruction *result)
{
    static const uint8_t counts[16] = {
        [0] = 4, [2] = 4, [4] = 3, [6] = 3, [7] = 1, [8] = 2, [10] = 2};
    uint32_t count = counts[bits(code, 12, 4)];
    for (uint32_t i = 0; bits(code, 22, 1) && i < count; i++)
        hs_clobber(result, vector(bits(code, 0, 5) + i));
    uint64_t size = (uint64_t)count * WORD << bits(code, 30, 1);
    uint8_t step = or_zero(code, 16);
    if (bits(code, 23, 1))
        hs_add_effect(result, HS_SET, or_sp(code, 5),
                      (struct hs_sum){or_sp(code, 5), step, 1, step == HS_ZERO ? size : 0});
}

static void clobber_general(struct encoded code, struct hs_instruction *result)
{
    hs_clobber(result, or_zero(code, 0));
}

static void clobber_vector(struct encoded code, struct hs_instruction *result)
{
    hs_clobber(result, vector(bits(code, 0, 5)));
}

/**
 * The first that matches holds, and one with no function does nothing of note. The last two take
 * any other instruction to write the register in its lowest bits. That is true of all those by
 * which HotSpot computes a stack address or restores a register.
 */
static const struct {
    uint32_t mask;
    uint32_t pattern;
    void (*translate)(struct encoded code, struct hs_instruction *result);
} forms[] = {
    {0x7c000000, 0x14000000, jump_or_call},
    {0xff000000, 0x54000000, branch}, // b.cond
    {0x7e000000, 0x34000000, branch}, // cbz, cbnz
    {0x7e000000, 0x36000000, branch_on_bit},
    {0xfe000000, 0xd6000000, go_by_register},
    {0xff000000, 0xd4000000, trap}, // brk, hlt, dcps1
    {0x1e000000, 0x00000000, trap}, // udf
    {0x1f000000, 0x10000000, take_address},
    {0x9f800000, 0x91000000, add_constant},
    {0x9fe00000, 0x8b200000, add_extended},
    {0x9fe0e000, 0x8b000000, add_shifted},
    {0xffe0ffe0, 0xaa0003e0, move},
    {0xffc00000, 0x92400000, and_mask},
    {0xffc003e0, 0xb24003e0, move_mask},
    {0x9f800000, 0x92800000, move_wide},
    {0x3a000000, 0x28000000, transfer_pair},
    {0xfec00000, 0xf8800000, NULL}, // prfm
    {0x3b000000, 0x39000000, transfer_one},
    {0x3b200000, 0x38000000, transfer_one},
    {0xbf000000, 0x0c000000, transfer_vectors},
    {0x5f27fc00, 0x1e260000, clobber_general}, // fmov to an integer
    {0xbfe0ec00, 0x0e002c00, clobber_general}, // umov, smov
    {0x04000000, 0x00000000, clobber_general},
    {0x00000000, 0x00000000, clobber_vector},
};

static bool decode(void *decoder, uint64_t pc, const uint8_t *bytes, size_t size,
                   struct hs_instruction *result)
{
    (void)decoder;
    if (size < SIZE)
        return false;
    struct encoded code = {(uint32_t)load_word(bytes, SIZE, false), pc};
    size_t i = 0;
    while ((code.word & forms[i].mask) != forms[i].pattern)
        i++;
    if (forms[i].translate)
        forms[i].translate(code, result);
    result->size = SIZE;
    return true;
}

const struct hs_instruction_set hs_aarch64_instructions = {.decode = decode};
