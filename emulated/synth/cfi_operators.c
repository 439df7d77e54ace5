#include "emulated/synth/cfi_operators.h"

#include "emulated/synth/frames.h"
#include "tables/dwarf/constants.h"

#include <limits.h>

enum {
    STEP_LIMIT = 14,
    /** Not an opcode: it pushes its operand by whichever one suits. */
    PUSH = 0x100,
};

struct step {
    unsigned opcode;
    int64_t operand;
};

/** Steps that push one value. What DWARF leaves open, such as a shift by 64, is not asked. */
struct term {
    enum dialect_word word;
    int64_t value;
    struct step steps[STEP_LIMIT];
};

// clang-format off
#define N(number) {PUSH, number}
#define OP(name) {DW_OP_##name, 0}
#define WITH(name, operand) {DW_OP_##name, operand}
#define CONSTANT(name, number) {DIALECT_OP_CONST, number, {WITH(name, number)}}
#define UNARY(word, name, a, value) {DIALECT_OP_##word, value, {N(a), OP(name)}}
#define BINARY(word, a, name, b, value) {DIALECT_OP_##word, value, {N(a), N(b), OP(name)}}
/** What it gives for less, equal and greater: where signs differ, and where high halves do. */
#define COMPARISON(name, less, equal, greater) \
    BINARY(COMPARE, -1, name, 1, less), BINARY(COMPARE, 5, name, 5, equal), \
    BINARY(COMPARE, high, name, 0, greater), BINARY(COMPARE, least, name, ~least, less)
/** Makes the top two entries one, so that their order shows: the lower less twice the upper. */
#define FOLD N(2), OP(mul), OP(minus)
/** The sum of four literals. */
#define LITERALS(n) \
    {DIALECT_OP_CONST, 4 * (n) + 6, {N(n), N((n) + 1), OP(plus), N((n) + 2), OP(plus), N((n) + 3), OP(plus)}}
// clang-format on

static struct step choose_push(const struct arch *arch, int64_t number)
{
    bool is_narrow = arch->word_size < sizeof number;
    number = is_narrow ? (int32_t)number : number;
    if (number >= 0 && number <= DW_OP_lit31 - DW_OP_lit0)
        return (struct step){DW_OP_lit0 + (unsigned)number, 0};
    return (struct step){number == (int8_t)number ? DW_OP_const1s
                         : is_narrow              ? DW_OP_const4s
                                                  : DW_OP_const8u,
                         number};
}

/** DW_OP_breg0 and DW_OP_bregx read the stack pointer, which every frame has. */
static void put_step(const struct cfi_writer *writer, struct step step)
{
    uint32_t sp = writer->arch->sp_register;
    step = step.opcode == PUSH ? choose_push(writer->arch, step.operand) : step;
    uint64_t operand = (uint64_t)step.operand;
    cfi_put_byte(writer, step.opcode == DW_OP_breg0 ? DW_OP_breg0 + sp : step.opcode);
    if (step.opcode == DW_OP_bregx)
        cfi_put_uleb(writer, sp);

    if (step.opcode >= DW_OP_const1u && step.opcode <= DW_OP_const8s)
        bytes_add_word(writer->out, (size_t)1 << (step.opcode - DW_OP_const1u) / 2, operand);
    else if (step.opcode == DW_OP_addr)
        bytes_add_word(writer->out, writer->arch->word_size, operand);
    else if (step.opcode == DW_OP_skip || step.opcode == DW_OP_bra)
        bytes_add_word(writer->out, sizeof(int16_t), operand);
    else if (step.opcode == DW_OP_pick || step.opcode == DW_OP_deref_size)
        cfi_put_byte(writer, operand);
    else if (step.opcode == DW_OP_constu || step.opcode == DW_OP_plus_uconst)
        cfi_put_uleb(writer, operand);
    else if (step.opcode == DW_OP_consts || step.opcode == DW_OP_breg0 ||
             step.opcode == DW_OP_bregx)
        cfi_put_sleb(writer, step.operand);
}

static void put_steps(const struct cfi_writer *writer, const struct step steps[STEP_LIMIT])
{
    for (size_t i = 0; i < STEP_LIMIT && steps[i].opcode; i++)
        put_step(writer, steps[i]);
}

static void put_sum(const struct cfi_writer *writer, const struct term *terms, size_t count)
{
    // Terms are the digits of a number in this base. So errors of 1 cannot cancel, nor leave the
    // top.
    enum {
        BASE = 3
    };
    uint64_t sum = 0;
    bool is_first = true;
    for (size_t i = 0; i < count; i++) {
        if (!(writer->dialect >> terms[i].word & 1))
            continue;
        if (!is_first)
            put_steps(writer, (struct step[STEP_LIMIT]){N(BASE), OP(mul)});
        put_steps(writer, terms[i].steps);
        if (!is_first)
            cfi_put_byte(writer, DW_OP_plus);
        sum = sum * BASE + (uint64_t)terms[i].value;
        if (terms[i].word == DIALECT_OP_ADDR)
            sum += writer->bias;
        is_first = false;
    }
    if (!is_first)
        put_steps(writer, (struct step[STEP_LIMIT]){N((int64_t)sum), OP(minus), OP(plus)});
}

/** By DWARF 5, section 2.5.1. Branches count bytes: a number below 32 takes one, and a branch 3. */
void cfi_put_operator_terms(const struct cfi_writer *writer)
{
    if (!(writer->dialect & DIALECT_RANGE(OP_CONST, OP_BRANCH)))
        return;
    // Values are as wide as an address. `high` is the lowest bit of the upper half.
    const int64_t half = writer->arch->word_size * CHAR_BIT / 2;
    const int64_t high = INT64_C(1) << half;
    const int64_t least = -high * (high / 2);
    const uint64_t mask = arch_word_mask(writer->arch);
    const int64_t address = (int64_t)(0x7102030405 & mask);
    // clang-format off
    const struct term terms[] = {
        CONSTANT(const1u, 0x81), CONSTANT(const1s, -0x7f),
        CONSTANT(const2u, 0x8102), CONSTANT(const2s, -0x7f02),
        CONSTANT(const4u, 0x81020304), CONSTANT(const4s, -0x7f020304),
        // Bits that a mask for the sign, or a shift that extends it, must leave alone.
        CONSTANT(const1s, 0x7f), CONSTANT(const2s, 0x7fff), CONSTANT(const4s, 0x7fffffff),
        CONSTANT(const8u, (int64_t)(0x80fdfcfbfaf9f8f8 & mask)), CONSTANT(const8s, -0x7102030405060708 >> (64 - 2 * half)),
        CONSTANT(constu, 0x40), CONSTANT(constu, 0x80), CONSTANT(constu, least + 1),
        CONSTANT(consts, 0x3f), CONSTANT(consts, 0x40), CONSTANT(consts, -0x40),
        CONSTANT(consts, -0x41), CONSTANT(consts, -high), CONSTANT(consts, least),
        LITERALS(0), LITERALS(4), LITERALS(8), LITERALS(12),
        LITERALS(16), LITERALS(20), LITERALS(24), LITERALS(28),

        {DIALECT_OP_ADDR, address, {WITH(addr, address)}},

        {DIALECT_OP_BREG, high + 1, {WITH(breg0, high), WITH(breg0, -1), OP(minus)}},
        {DIALECT_OP_BREG, -high - 64, {WITH(bregx, -high), WITH(breg0, 64), OP(minus)}},

        {DIALECT_OP_STACK, 54, {N(5), N(7), OP(dup), OP(mul), OP(plus)}},
        {DIALECT_OP_STACK, 5, {N(5), N(7), OP(drop)}},
        {DIALECT_OP_STACK, 3, {N(5), N(7), OP(over), OP(minus), OP(minus)}},
        // The 3 shows if an entry too many moves.
        {DIALECT_OP_STACK, 9, {N(3), N(5), N(7), OP(swap), FOLD, FOLD}},
        {DIALECT_OP_STACK, 12, {N(5), OP(nop), N(7), OP(plus)}},
        {DIALECT_OP_STACK, 54, {N(5), N(7), WITH(pick, 0), OP(mul), OP(plus)}},
        {DIALECT_OP_STACK, 67, {N(5), N(7), N(11), WITH(pick, 2), OP(mul), OP(plus), OP(plus)}},
        // 5, -high, 11 become 11, 5, -high.
        {DIALECT_OP_STACK, 8 * high + 1, {N(3), N(5), N(-high), N(11), OP(rot), FOLD, FOLD, FOLD}},

        BINARY(ARITHMETIC, high - 1, plus, 1, high), BINARY(ARITHMETIC, -1, plus, 3, 2),
        BINARY(ARITHMETIC, 5, minus, 7, -2), BINARY(ARITHMETIC, high, minus, -1, high + 1),
        BINARY(ARITHMETIC, -3, mul, high + 1, -3 * high - 3),
        UNARY(ARITHMETIC, neg, high, -high), UNARY(ARITHMETIC, neg, -5, 5),
        {DIALECT_OP_ARITHMETIC, 0x41, {N(1), WITH(plus_uconst, 0x40)}},
        {DIALECT_OP_ARITHMETIC, high + 2, {N(1), WITH(plus_uconst, high + 1)}},

        UNARY(ABS, abs, -5, 5), UNARY(ABS, abs, high / 2, high / 2), UNARY(ABS, abs, -high, high),

        BINARY(DIV, 23, div, 4, 5), BINARY(DIV, -24, div, 4, -6), BINARY(DIV, 6 * high, div, -2, -3 * high),
        BINARY(DIV, 7, div, -1, -7),

        // It is unsigned, as is all arithmetic on addresses where DWARF does not say otherwise.
        BINARY(MOD, 23, mod, 4, 3), BINARY(MOD, -1, mod, 10, 5), BINARY(MOD, 3 * high + 1, mod, 2 * high, high + 1),

        BINARY(LOGIC, high + 12, and, high + 10, high + 8),
        BINARY(LOGIC, high + 12, or, 10, high + 14),
        BINARY(LOGIC, high + 12, xor, 10, high + 6),
        UNARY(LOGIC, not, 5, -6),

        BINARY(SHIFT, 3, shl, half + 1, 6 * high), BINARY(SHIFT, 3, shl, 2 * half - 1, least), BINARY(SHIFT, 3, shl, 0, 3),
        BINARY(SHIFT, -1, shr, half + 1, high / 2 - 1), BINARY(SHIFT, least, shr, 2 * half - 1, 1), BINARY(SHIFT, 20, shr, 2, 5),

        BINARY(SHRA, -8 * high, shra, half + 1, -4), BINARY(SHRA, least, shra, 2 * half - 1, -1),
        BINARY(SHRA, high / 2, shra, 4, high / 32), BINARY(SHRA, -5, shra, 1, -3),

        COMPARISON(lt, 1, 0, 0), COMPARISON(le, 1, 1, 0), COMPARISON(eq, 0, 1, 0),
        COMPARISON(ne, 1, 0, 1), COMPARISON(ge, 0, 1, 1), COMPARISON(gt, 0, 0, 1),

        {DIALECT_OP_BRANCH, 5, {N(5), WITH(skip, 2), N(7), OP(plus)}},
        {DIALECT_OP_BRANCH, 12, {N(5), N(0), WITH(bra, 2), N(7), OP(plus)}},
        {DIALECT_OP_BRANCH, 5, {N(5), N(high), WITH(bra, 2), N(7), OP(plus)}},
        {DIALECT_OP_BRANCH, 5, {N(5), N(-1), WITH(bra, 2), N(7), OP(plus)}},
        // Forwards over the addition, back to it, and out.
        {DIALECT_OP_BRANCH, 12, {N(5), WITH(skip, 5), N(7), OP(plus), WITH(skip, 3), WITH(skip, -8)}},
        // Counts down to 0.
        {DIALECT_OP_BRANCH, 0, {N(3), N(1), OP(minus), OP(dup), WITH(bra, -6)}},
    };
    // clang-format on
    put_sum(writer, terms, COUNT_OF(terms));
}

void cfi_put_load_terms(const struct cfi_writer *writer)
{
    if (!(writer->dialect & DIALECT(OP_DEREF_SIZE)))
        return;
    // The word's first bytes, less the same bytes cut out of the whole word.
    for (int64_t size = 1; size <= writer->arch->word_size; size *= 2) {
        int64_t rest = (writer->arch->word_size - size) * CHAR_BIT;
        put_steps(writer,
                  (struct step[STEP_LIMIT]){OP(dup), WITH(deref_size, size), OP(over), OP(deref),
                                            N(writer->arch->big_endian ? 0 : rest), OP(shl),
                                            N(rest), OP(shr), OP(minus), OP(plus)});
    }
}
