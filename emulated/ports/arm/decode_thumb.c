/* What a Thumb instruction may do. The classes are those of the ARMv7-A manual, A6.2 and A6.3. */
#include "emulated/ports/arm/decode.h"

#include "support/bits.h"
#include "support/endian.h"

#include <capstone.h>

enum {
    /** A first half from this one up has a second. */
    FIRST_WIDE = 0xe800
};

/** The first of a list that matches decodes the instruction. The last matches any. */
struct encoding {
    uint32_t mask;
    uint32_t value;
    void (*decode)(uint32_t bits, struct instruction *instruction);
};

static void writes_nothing(uint32_t bits, struct instruction *instruction)
{
    (void)bits;
    writes(instruction, 0);
}

static void branch(uint32_t bits, struct instruction *instruction)
{
    writes_nothing(bits, instruction);
    instruction->transfer = TRANSFER_BRANCH;
}

static void jump(uint32_t bits, struct instruction *instruction)
{
    writes_nothing(bits, instruction);
    instruction->transfer = TRANSFER_JUMP;
}

static void call(uint32_t bits, struct instruction *instruction)
{
    (void)bits;
    writes(instruction, 1U << ARM_LR);
    instruction->transfer = TRANSFER_CALL;
}

static void supervisor_call(uint32_t half, struct instruction *instruction)
{
    (void)half;
    instruction->is_syscall = true;
}

/* Short instructions name their one destination by bits 0 to 2, or by bits 8 to 10. */

static void writes_at_0(uint32_t half, struct instruction *instruction)
{
    writes(instruction, 1U << unsigned_bits(half, 0, 3));
}

static void writes_at_8(uint32_t half, struct instruction *instruction)
{
    writes(instruction, 1U << unsigned_bits(half, 8, 3));
}

static void stores_at_0(uint32_t half, struct instruction *instruction)
{
    writes(instruction, 0);
    copies(instruction, 1U << unsigned_bits(half, 0, 3));
}

static void stores_at_8(uint32_t half, struct instruction *instruction)
{
    stores_at_0(half >> 8, instruction);
}

static void arithmetic_at_0(uint32_t half, struct instruction *instruction)
{
    bool is_move = half >> 6 == 0;
    writes_at_0(half, instruction);
    copies(instruction, is_move ? 1U << unsigned_bits(half, 3, 3) : 0);
    instruction->condition = CONDITION_DECIDES_FLAGS;
}

static void arithmetic_at_8(uint32_t half, struct instruction *instruction)
{
    writes_at_8(half, instruction);
    instruction->condition = CONDITION_DECIDES_FLAGS;
}

/** `add` and `mov` of any two registers. */
static void high_registers(uint32_t half, struct instruction *instruction)
{
    uint32_t rd = unsigned_bits(half, 7, 1) << 3 | unsigned_bits(half, 0, 3);
    uint32_t rm = unsigned_bits(half, 3, 4);
    bool is_move = unsigned_bits(half, 9, 1);
    writes(instruction, 1U << rd);
    copies(instruction, is_move ? 1U << rm : 0);
    instruction->loads_sp = is_move && rd == ARM_SP && rm != ARM_SP;
    if (rd == ARM_PC)
        decode_jump_to(instruction, is_move ? rm : ARM_R0);
}

static void exchange(uint32_t half, struct instruction *instruction)
{
    decode_jump_to(instruction, unsigned_bits(half, 3, 4));
}

static void adjust_sp(uint32_t half, struct instruction *instruction)
{
    (void)half;
    writes(instruction, 1U << ARM_SP);
}

static void push(uint32_t half, struct instruction *instruction)
{
    adjust_sp(half, instruction);
    copies(instruction, unsigned_bits(half, 0, 8));
}

static void pop(uint32_t half, struct instruction *instruction)
{
    decode_load(instruction, unsigned_bits(half, 0, 8) | unsigned_bits(half, 8, 1) << ARM_PC,
                ARM_SP);
}

static void short_multiple(uint32_t half, struct instruction *instruction)
{
    decode_multiple(unsigned_bits(half, 11, 1) << 20 | unsigned_bits(half, 8, 3) << 16 |
                        unsigned_bits(half, 0, 8),
                    instruction);
}

static void short_hint(uint32_t half, struct instruction *instruction)
{
    decode_hint(instruction, unsigned_bits(half, 4, 4));
}

static void if_then(uint32_t half, struct instruction *instruction)
{
    writes(instruction, 0);
    instruction->assist = ASSIST_IT | unsigned_bits(half, 0, 8);
}

static const struct encoding short_encodings[] = {
    {0xe000, 0x0000, arithmetic_at_0},
    {0xf800, 0x2800, writes_nothing}, // cmp
    {0xe000, 0x2000, arithmetic_at_8},
    {0xffc0, 0x4200, writes_nothing}, // tst
    {0xff80, 0x4280, writes_nothing}, // cmp, cmn
    {0xfc00, 0x4000, arithmetic_at_0},
    {0xfd00, 0x4400, high_registers},
    {0xff00, 0x4500, writes_nothing}, // cmp
    {0xff80, 0x4700, exchange},
    {0xff80, 0x4780, call},
    {0xf800, 0x4800, writes_at_8}, // ldr of a literal
    {0xfe00, 0x5000, stores_at_0},
    {0xf800, 0x6000, stores_at_0},
    {0xf800, 0x9000, stores_at_8},
    {0xf800, 0x9800, writes_at_8},
    {0xf000, 0xa000, writes_at_8}, // adr, and add to the sp
    {0xff00, 0xb000, adjust_sp},
    {0xf500, 0xb100, branch}, // cbz, cbnz
    {0xfe00, 0xb400, push},
    {0xfe00, 0xbc00, pop},
    {0xff0f, 0xbf00, short_hint},
    {0xff00, 0xbf00, if_then},
    {0xf000, 0xc000, short_multiple},
    {0xff00, 0xde00, writes_nothing}, // udf
    {0xff00, 0xdf00, supervisor_call},
    {0xf000, 0xd000, branch},
    {0xf800, 0xe000, jump},
    {0, 0, writes_at_0},
};

/* A wide instruction's first half is the high one. */

static void pair_of_words(uint32_t word, struct instruction *instruction)
{
    uint32_t pair = 1U << unsigned_bits(word, 12, 4) | 1U << unsigned_bits(word, 8, 4);
    writes(instruction, pair | 1U << unsigned_bits(word, 16, 4) | 1U << unsigned_bits(word, 0, 4));
    copies(instruction, unsigned_bits(word, 20, 1) ? 0 : pair);
}

static void exclusive(uint32_t word, struct instruction *instruction)
{
    bool is_word = !unsigned_bits(word, 23, 1);
    pair_of_words(word, instruction);
    needs_alignment(instruction, unsigned_bits(word, 16, 4),
                    is_word ? 4 : 1U << unsigned_bits(word, 4, 2));
}

static void wide_data(uint32_t word, struct instruction *instruction)
{
    uint32_t rd = unsigned_bits(word, 8, 4);
    uint32_t rn = unsigned_bits(word, 16, 4);
    bool moves_register = rn == ARM_PC && !unsigned_bits(word, 28, 1);
    uint32_t source = moves_register ? unsigned_bits(word, 0, 4) : rn;
    writes(instruction, 1U << rd);
    copies(instruction, moves_register ? 1U << source : 0);
    instruction->loads_sp = rd == ARM_SP && source != ARM_SP;
}

static void wide_hint(uint32_t word, struct instruction *instruction)
{
    decode_hint(instruction, unsigned_bits(word, 0, 8));
}

static void neon(uint32_t word, struct instruction *instruction)
{
    writes(instruction, 1U << unsigned_bits(word, 16, 4));
    instruction->may_write_vectors = true;
}

static void load_of_word(uint32_t word, struct instruction *instruction)
{
    decode_load(instruction, 1U << unsigned_bits(word, 12, 4), unsigned_bits(word, 16, 4));
}

static void store_of_word(uint32_t word, struct instruction *instruction)
{
    writes(instruction, 1U << unsigned_bits(word, 16, 4));
    copies(instruction, 1U << unsigned_bits(word, 12, 4));
}

/** Multiplications, `mrs`, and loads and stores of less than a word. */
static void writes_any_field(uint32_t word, struct instruction *instruction)
{
    writes(instruction, 1U << unsigned_bits(word, 8, 4) | 1U << unsigned_bits(word, 12, 4) |
                            1U << unsigned_bits(word, 16, 4));
}

static const struct encoding wide_encodings[] = {
    {0xfe400000, 0xe8000000, decode_multiple},
    {0xfff0ffe0, 0xe8d0f000, branch}, // tbb and tbh, which stay in their function
    {0xff600000, 0xe8400000, exclusive},
    {0xfe400000, 0xe8400000, pair_of_words},
    {0xfe000000, 0xea000000, wide_data},
    {0xef000000, 0xef000000, neon},
    {0xec000000, 0xec000000, decode_coprocessor},
    {0xf8008000, 0xf0000000, wide_data},
    {0xf800c000, 0xf000c000, call},
    {0xf800d000, 0xf0009000, jump},
    {0xfff0d700, 0xf3a08000, wide_hint},
    {0xfb80d000, 0xf3808000, writes_any_field},
    {0xf800d000, 0xf0008000, branch},
    {0xff100000, 0xf9000000, neon},
    {0xff700000, 0xf8500000, load_of_word},
    {0xff700000, 0xf8400000, store_of_word},
    {0, 0, writes_any_field},
};

static void decode(const uint8_t *code, size_t size, struct instruction *instruction)
{
    uint32_t bits = size < 2 ? 0 : (uint32_t)load_word(code, 2, false);
    const struct encoding *encoding = bits < FIRST_WIDE ? short_encodings : wide_encodings;
    instruction->size = bits < FIRST_WIDE ? 2 : 4;
    if (size < instruction->size)
        return;
    if (bits >= FIRST_WIDE)
        bits = bits << 16 | (uint32_t)load_word(code + 2, 2, false);
    while ((bits & encoding->mask) != encoding->value)
        encoding++;
    encoding->decode(bits, instruction);
}

const struct arch_decoder thumb_decoder = {CS_ARCH_ARM, CS_MODE_THUMB, .decode = decode};
