/*
 * The SPARC v9 instructions that frames are made of. Operands are in the assembler's order, with
 * the destination last. The caller fills every delay slot.
 */
#pragma once

#include "emulated/ports/sparcv9/sparcv9.h"
#include "emulated/synth/code.h"
#include "support/endian.h"

#define FORMAT_CALL 0x40000000U
#define FORMAT_ARITHMETIC 0x80000000U
#define FORMAT_MEMORY 0xc0000000U
#define OP_SETHI 0x01000000U
/** BPcc on %xcc, predicted taken. */
#define OP_BRANCH 0x00680000U

enum {
    USE_IMMEDIATE = 1 << 13,
    /** A constant operand lies from -IMMEDIATE_LIMIT to IMMEDIATE_LIMIT - 1. */
    IMMEDIATE_LIMIT = 1 << 12,
    SHIFT_64_BITS = 1 << 12,
    /** What `sethi` leaves for an `or`. */
    LOW_BITS = 10,
    /** What the `jmpl` adds to an address of 44 bits. */
    FAR_LOW_BITS = 12,
    OP3_LDX = 0x0b,
    OP3_STX = 0x0e,
};

enum operation {
    ADD = 0x00,
    AND = 0x01,
    OR = 0x02,
    SUB = 0x04,
    SUBCC = 0x14,
    SLL = 0x25,
    JMPL = 0x38,
    TRAP = 0x3a,
    SAVE = 0x3c,
    RESTORE = 0x3d,
};

enum condition {
    EQUAL = 0x1,
    ALWAYS = 0x8,
    NOT_EQUAL = 0x9,
    GREATER_OR_EQUAL_UNSIGNED = 0xd,
};

static inline uint32_t field(int64_t value, unsigned width, unsigned shift)
{
    return ((uint32_t)value & ((1U << width) - 1)) << shift;
}

static inline void put(struct code *code, uint32_t instruction)
{
    bytes_add_word(&code->text, 4, instruction);
}

/** `rs2` is a register or an immediate(). */
static inline void put_format3(struct code *code, uint32_t format, uint32_t op3, uint32_t rs1,
                               uint32_t rs2, uint32_t rd)
{
    put(code, format | field(rd, 5, 25) | field(op3, 6, 19) | field(rs1, 5, 14) | rs2);
}

static inline uint32_t immediate(int64_t value)
{
    return USE_IMMEDIATE | field(value, 13, 0);
}

static inline void op(struct code *code, enum operation operation, uint32_t left, uint32_t right,
                      uint32_t to)
{
    put_format3(code, FORMAT_ARITHMETIC, operation, left, right, to);
}

static inline void op_constant(struct code *code, enum operation operation, uint32_t left,
                               int64_t value, uint32_t to)
{
    put_format3(code, FORMAT_ARITHMETIC, operation, left, immediate(value), to);
}

static inline void mov(struct code *code, uint32_t from, uint32_t to)
{
    op(code, OR, SPARC_G0, from, to);
}

static inline void cmp(struct code *code, uint32_t left, uint32_t right)
{
    op(code, SUBCC, left, right, SPARC_G0);
}

static inline void sllx(struct code *code, uint32_t from, uint32_t count, uint32_t to)
{
    op_constant(code, SLL, from, SHIFT_64_BITS | count, to);
}

/** One instruction or two, as the assembler's `set` chooses. */
static inline void set(struct code *code, uint32_t value, uint32_t to)
{
    if (value < IMMEDIATE_LIMIT) {
        op_constant(code, OR, SPARC_G0, value, to);
        return;
    }
    put(code, OP_SETHI | field(to, 5, 25) | value >> LOW_BITS);
    if (field(value, LOW_BITS, 0))
        op_constant(code, OR, to, field(value, LOW_BITS, 0), to);
}

/** Always six instructions. They change %g1. */
static inline void set_64_bits(struct code *code, uint32_t to, uint64_t value)
{
    const uint32_t targets[] = {to, SPARC_G1};
    for (unsigned i = 0; i < 2; i++) {
        uint32_t half = (uint32_t)(i ? value : value >> 32);
        put(code, OP_SETHI | field(targets[i], 5, 25) | half >> LOW_BITS);
        op_constant(code, OR, targets[i], field(half, LOW_BITS, 0), targets[i]);
    }
    sllx(code, to, 32, to);
    op(code, OR, to, SPARC_G1, to);
}

/** A constant operand, or %g3 if it is too large for that. */
static inline uint32_t operand(struct code *code, int64_t value)
{
    const uint32_t scratch = SPARC_G0 + 3;
    if (value >= -IMMEDIATE_LIMIT && value < IMMEDIATE_LIMIT)
        return immediate(value);
    set(code, (uint32_t)(value < 0 ? -value : value), scratch);
    if (value < 0)
        op(code, SUB, SPARC_G0, scratch, scratch);
    return scratch;
}

static inline void ldx(struct code *code, uint32_t base, int64_t offset, uint32_t to)
{
    put_format3(code, FORMAT_MEMORY, OP3_LDX, base, immediate(offset), to);
}

static inline void stx(struct code *code, uint32_t from, uint32_t base, int64_t offset)
{
    put_format3(code, FORMAT_MEMORY, OP3_STX, base, immediate(offset), from);
}

static inline void call(struct code *code, struct label target)
{
    code_refer(code, target);
    put(code, FORMAT_CALL);
}

static inline void branch_if(struct code *code, enum condition condition, struct label target)
{
    code_refer(code, target);
    put(code, OP_BRANCH | field(condition, 4, 25));
}

static inline void link_branch(uint8_t *instruction, int64_t distance)
{
    uint32_t word = (uint32_t)load_word(instruction, 4, true);
    store_word(instruction, 4, true, word | field(distance / 4, word == FORMAT_CALL ? 30 : 19, 0));
}

/** The sequence for an address of 44 bits: %h44, %m44, a shift, and %l44. */
static inline void jmpl_far(struct code *code, struct label target, uint32_t scratch, uint32_t link)
{
    code_refer_to_address(code, target);
    put(code, OP_SETHI | field(scratch, 5, 25));
    op_constant(code, OR, scratch, 0, scratch);
    sllx(code, scratch, FAR_LOW_BITS, scratch);
    op_constant(code, JMPL, scratch, 0, link);
}

static inline void link_address(uint8_t *instructions, uint64_t address)
{
    int64_t high = (int64_t)(address >> FAR_LOW_BITS);
    const uint32_t fields[] = {field(high >> LOW_BITS, 22, 0), field(high, LOW_BITS, 0), 0,
                               field((int64_t)address, FAR_LOW_BITS, 0)};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        store_word(instructions + 4 * i, 4, true,
                   load_word(instructions + 4 * i, 4, true) | fields[i]);
}

static inline void ret(struct code *code)
{
    op_constant(code, JMPL, SPARC_I7, 8, SPARC_G0);
}

static inline void retl(struct code *code)
{
    op_constant(code, JMPL, SPARC_O7, 8, SPARC_G0);
}

static inline void restore(struct code *code)
{
    op(code, RESTORE, SPARC_G0, SPARC_G0, SPARC_G0);
}

static inline void nop(struct code *code)
{
    put(code, OP_SETHI);
}

static inline void ta(struct code *code, uint32_t number)
{
    op_constant(code, TRAP, SPARC_G0, number, ALWAYS);
}
