/* Stand-ins for instructions on general registers. Each says what Unicorn does instead. */
#include "emulated/ports/x86_64/stand_ins.h"

#include "emulated/ports/x86_64/x86_64.h"

enum {
    RAX = 0,
    OPCODE_BSF = 0xbc,
    OPCODE_MOVBE_LOAD = 0xf0,
    /** And above. */
    OPCODE_SHRD = 0xac,
    SHIFT_RIGHT = 5,
    SHIFT_ARITHMETIC = 7,
};

static uint64_t top_bit(uint64_t value, size_t size)
{
    return value >> (8 * size - 1) & 1;
}

static void give(const struct operands *operands, unsigned number, uint64_t result, bool carry)
{
    operands_set_register(operands, number, result);
    set_status_flags(operands->engine,
                     flags_of_result(result, operands->size) | (carry ? FLAG_CARRY : 0));
}

static void set_flags_of_subtraction(const struct operands *operands, uint64_t left, uint64_t right)
{
    uint64_t difference = left - right;
    bool overflows = top_bit((left ^ right) & (left ^ difference), operands->size);
    set_status_flags(operands->engine, flags_of_result(difference, operands->size) |
                                           (left < right ? FLAG_CARRY : 0) |
                                           ((left ^ right ^ difference) & FLAG_ADJUST) |
                                           (overflows ? FLAG_OVERFLOW : 0));
}

/** For a pair of opcodes of which the even one works on a byte. */
static struct operands sized_by_opcode(const struct operands *operands)
{
    struct operands sized = *operands;
    sized.size = operands->opcode & 1 ? operands->size : 1;
    return sized;
}

/** With 32 bits, it clears the upper half of the register that should be left alone. */
void run_cmpxchg(const struct operands *operands)
{
    uint64_t expected = operands_register(operands, RAX);
    uint64_t found = 0;
    if (!operands_load(operands, &found))
        return;
    bool is_equal = found == expected;
    // Memory is written either way.
    if ((is_equal || operands->is_memory) &&
        !operands_store(operands, is_equal ? operands_register(operands, operands->reg) : found))
        return;
    if (!is_equal)
        operands_set_register(operands, RAX, found);
    set_flags_of_subtraction(operands, expected, found);
}

/** With a `lock` prefix, it takes the flags from the operand rather than the result. */
void run_neg(const struct operands *operands)
{
    struct operands sized = sized_by_opcode(operands);
    uint64_t value = 0;
    if (operands_load(&sized, &value) && operands_store(&sized, -value))
        set_flags_of_subtraction(&sized, 0, value);
}

/** With 32 bits, it clears the upper half when there is no bit to find. */
void run_bit_scan(const struct operands *operands)
{
    uint64_t value = 0;
    if (!operands_load(operands, &value))
        return;
    if (value)
        operands_set_register(operands, operands->reg,
                              (uint64_t)(operands->opcode == OPCODE_BSF
                                             ? __builtin_ctzl(value)
                                             : 63 - __builtin_clzl(value)));
    set_status_flags(operands->engine, value ? 0 : FLAG_ZERO);
}

static unsigned shift_count(const struct operands *operands, bool is_in_cl)
{
    uint64_t count = is_in_cl ? engine_register(operands->engine, X86_64_RCX) : operands->immediate;
    return (unsigned)count & (operands->size == 8 ? 63 : 31);
}

/** `fill` has the bits that are shifted in: its highest, or else its lowest. */
static void shift(const struct operands *operands, uint64_t value, uint64_t fill, unsigned count,
                  bool is_right)
{
    size_t bits = 8 * operands->size;
    uint64_t result = value;
    uint64_t carry = 0;
    for (unsigned i = 0; i < count; i++) {
        carry = is_right ? result & 1 : top_bit(result, operands->size);
        result = is_right ? result >> 1 | (fill >> i % bits & 1) << (bits - 1)
                          : low_bits(result << 1 | (fill >> (bits - 1 - i % bits) & 1), bits);
    }
    if (operands_store(operands, result) && count)
        set_status_flags(operands->engine,
                         flags_of_result(result, operands->size) | carry |
                             top_bit(result ^ value, operands->size) * FLAG_OVERFLOW);
}

/** Of memory, by cl. A hook on the write spoils the carry, here and in the next. */
void run_shift(const struct operands *operands)
{
    struct operands sized = sized_by_opcode(operands);
    unsigned kind = operands->reg & 7;
    uint64_t value = 0;
    if (operands_load(&sized, &value))
        shift(&sized, value, kind == SHIFT_ARITHMETIC ? -top_bit(value, sized.size) : 0,
              shift_count(&sized, true), kind == SHIFT_RIGHT || kind == SHIFT_ARITHMETIC);
}

void run_double_shift(const struct operands *operands)
{
    uint64_t value = 0;
    if (operands_load(operands, &value))
        shift(operands, value, operands_register(operands, operands->reg),
              shift_count(operands, operands->opcode & 1), operands->opcode >= OPCODE_SHRD);
}

/** Version 2.0 lacks this and the next. */
void run_popcnt(const struct operands *operands)
{
    uint64_t value = 0;
    if (!operands_load(operands, &value))
        return;
    operands_set_register(operands, operands->reg, (uint64_t)__builtin_popcountl(value));
    set_status_flags(operands->engine, value ? 0 : FLAG_ZERO);
}

void run_movbe(const struct operands *operands)
{
    size_t unused_bits = 64 - 8 * operands->size;
    uint64_t value = operands_register(operands, operands->reg);
    if (operands->opcode != OPCODE_MOVBE_LOAD)
        operands_store(operands, __builtin_bswap64(value) >> unused_bits);
    else if (operands_load(operands, &value))
        operands_set_register(operands, operands->reg, __builtin_bswap64(value) >> unused_bits);
}

/** Here and in the next, it drops the top bit when all should stay. */
void run_bextr(const struct operands *operands)
{
    uint64_t control = operands_register(operands, operands->vex);
    uint64_t value = 0;
    if (operands_load(operands, &value))
        give(operands, operands->reg,
             (uint8_t)control < 64 ? low_bits(value >> (uint8_t)control, (uint8_t)(control >> 8))
                                   : 0,
             false);
}

void run_bzhi(const struct operands *operands)
{
    uint8_t count = (uint8_t)operands_register(operands, operands->vex);
    uint64_t value = 0;
    if (operands_load(operands, &value))
        give(operands, operands->reg, low_bits(value, count), count >= 8 * operands->size);
}

/** It inverts the carry. */
void run_blsi(const struct operands *operands)
{
    uint64_t value = 0;
    if (operands_load(operands, &value))
        give(operands, operands->vex, value & -value, value != 0);
}

/** Version 2.0 swaps the operands of this and the next. */
void run_pdep(const struct operands *operands)
{
    uint64_t source = operands_register(operands, operands->vex);
    uint64_t mask = 0;
    uint64_t result = 0;
    if (!operands_load(operands, &mask))
        return;
    for (; mask; mask &= mask - 1, source >>= 1)
        result |= source & 1 ? mask & -mask : 0;
    operands_set_register(operands, operands->reg, result);
}

void run_pext(const struct operands *operands)
{
    uint64_t source = operands_register(operands, operands->vex);
    uint64_t mask = 0;
    uint64_t result = 0;
    if (!operands_load(operands, &mask))
        return;
    for (uint64_t bit = 1; mask; mask &= mask - 1, bit <<= 1)
        result |= source & mask & -mask ? bit : 0;
    operands_set_register(operands, operands->reg, result);
}

/** It forgets the immediate when it adds a displacement to rip. */
void run_rorx(const struct operands *operands)
{
    size_t bits = 8 * operands->size;
    size_t count = operands->immediate % bits;
    uint64_t value = 0;
    if (operands_load(operands, &value))
        operands_set_register(operands, operands->reg,
                              value >> count | value << (bits - count) % bits);
}
