/* The AArch64 instructions that frames are made of. Operands are in the assembler's order. */
#pragma once

#include "emulated/ports/aarch64/aarch64.h"
#include "emulated/synth/code.h"
#include "support/endian.h"

#define OP_ADD_IMMEDIATE 0x91000000U
#define OP_SUB_IMMEDIATE 0xd1000000U
#define OP_AND_IMMEDIATE 0x92400000U
// The extended-register forms, with UXTX: the only ones that accept sp.
#define OP_ADD 0x8b206000U
#define OP_SUB 0xcb206000U
#define OP_SUBS 0xeb206000U
#define OP_MOVZ 0xd2800000U
#define OP_MOVK 0xf2800000U
#define OP_FMOV_FROM_GENERAL 0x9e670000U
#define OP_STP_GENERAL 0xa8000000U
#define OP_STP_DOUBLE 0x6c000000U
#define OP_STR_GENERAL 0xf8000000U
#define OP_STR_DOUBLE 0xfc000000U
#define OP_B 0x14000000U
#define OP_BL 0x94000000U
#define OP_B_CONDITIONAL 0x54000000U
#define OP_RET 0xd65f03c0U
#define OP_BR 0xd61f0000U
#define OP_BLR 0xd63f0000U
#define OP_PACIASP 0xd503233fU
#define OP_PACIBSP 0xd503237fU
#define OP_AUTIASP 0xd50323bfU
#define OP_AUTIBSP 0xd50323ffU
#define OP_RETAA 0xd65f0bffU
#define OP_RETAB 0xd65f0fffU
#define OP_NOP 0xd503201fU
#define OP_ADRP 0x90000000U
#define OP_SVC 0xd4000001U

enum {
    /** Shares its encoding with sp; the instruction decides which is meant. */
    XZR = 31,
    /** An address is loaded in this many parts of 16 bits. */
    ADDRESS_PARTS = 3,
    IMMEDIATE_BITS = 12,
    IMMEDIATE_LIMIT = 1 << IMMEDIATE_BITS,
    IMMEDIATE_SHIFTED = 1 << 22,
    STR_UNSIGNED_OFFSET = 1 << 24,
    /** The farthest that one load or store can move its base, in either direction. */
    PAIR_WRITEBACK_LIMIT = 504,
    SINGLE_WRITEBACK_LIMIT = 255,
};

enum direction {
    STORE = 0,
    LOAD = 1 << 22,
};

enum indexing {
    /** [base], #offset */
    POST_INDEX = 1,
    /** [base, #offset] */
    OFFSET = 2,
    /** [base, #offset]! */
    PRE_INDEX = 3,
};

enum condition {
    EQUAL = 0,
    NOT_EQUAL = 1,
    HIGHER_OR_SAME = 2,
};

static inline bool is_vector(uint32_t reg)
{
    return reg >= AARCH64_V0;
}

static inline uint32_t field(int64_t value, unsigned width, unsigned shift)
{
    return ((uint32_t)value & ((1U << width) - 1)) << shift;
}

static inline void put(struct code *code, uint32_t instruction)
{
    bytes_add_word(&code->text, 4, instruction);
}

static inline void put_registers(struct code *code, uint32_t instruction, uint32_t rd, uint32_t rn)
{
    put(code, instruction | field(rn, 5, 5) | field(rd, 5, 0));
}

/** `value` is below IMMEDIATE_LIMIT, or such a number times IMMEDIATE_LIMIT. */
static inline uint32_t immediate(uint32_t value)
{
    if (value < IMMEDIATE_LIMIT)
        return field(value, IMMEDIATE_BITS, 10);
    return IMMEDIATE_SHIFTED | field(value / IMMEDIATE_LIMIT, IMMEDIATE_BITS, 10);
}

static inline void add_constant(struct code *code, uint32_t to, uint32_t from, uint32_t value)
{
    put_registers(code, OP_ADD_IMMEDIATE | immediate(value), to, from);
}

static inline void sub_constant(struct code *code, uint32_t to, uint32_t from, uint32_t value)
{
    put_registers(code, OP_SUB_IMMEDIATE | immediate(value), to, from);
}

/** `mask` is one run of ones. */
static inline void and_constant(struct code *code, uint32_t to, uint32_t from, uint64_t mask)
{
    uint32_t rotation = field(-__builtin_ctzll(mask), 6, 16);
    uint32_t length = field(__builtin_popcountll(mask) - 1, 6, 10);
    put_registers(code, OP_AND_IMMEDIATE | rotation | length, to, from);
}

static inline void mov(struct code *code, uint32_t to, uint32_t from)
{
    add_constant(code, to, from, 0);
}

static inline void add(struct code *code, uint32_t to, uint32_t left, uint32_t right)
{
    put_registers(code, OP_ADD | field(right, 5, 16), to, left);
}

static inline void sub(struct code *code, uint32_t to, uint32_t left, uint32_t right)
{
    put_registers(code, OP_SUB | field(right, 5, 16), to, left);
}

static inline void cmp(struct code *code, uint32_t left, uint32_t right)
{
    put_registers(code, OP_SUBS | field(right, 5, 16), XZR, left);
}

/** A movz, and a movk for each further 16 bits that are not zero. */
static inline void mov_constant(struct code *code, uint32_t to, uint64_t value)
{
    put(code, OP_MOVZ | field((uint16_t)value, 16, 5) | to);
    for (unsigned part = 1; part < 4; part++) {
        uint16_t bits = (uint16_t)(value >> 16 * part);
        if (bits)
            put(code, OP_MOVK | field(part, 2, 21) | field(bits, 16, 5) | to);
    }
}

static inline void fmov(struct code *code, uint32_t vector, uint32_t general)
{
    put_registers(code, OP_FMOV_FROM_GENERAL, vector, general);
}

/** ldp or stp, of two x or two d registers, with sp as the base. */
static inline void move_pair(struct code *code, enum direction direction, uint32_t first,
                             uint32_t second, enum indexing indexing, int64_t offset)
{
    uint32_t opcode = (is_vector(first) ? OP_STP_DOUBLE : OP_STP_GENERAL) | direction;
    uint32_t address = field(indexing, 2, 23) | field(offset / 8, 7, 15);
    put_registers(code, opcode | address | field(second, 5, 10), first, AARCH64_SP);
}

/** ldr or str, of an x or d register, with sp as the base. */
static inline void move_single(struct code *code, enum direction direction, uint32_t reg,
                               enum indexing indexing, int64_t offset)
{
    uint32_t opcode = (is_vector(reg) ? OP_STR_DOUBLE : OP_STR_GENERAL) | direction;
    uint32_t address = indexing == OFFSET ? STR_UNSIGNED_OFFSET | field(offset / 8, 12, 10)
                                          : field(offset, 9, 12) | field(indexing, 2, 10);
    put_registers(code, opcode | address, reg, AARCH64_SP);
}

/** str reg, [base] */
static inline void store_at(struct code *code, uint32_t reg, uint32_t base)
{
    put_registers(code, OP_STR_GENERAL | STR_UNSIGNED_OFFSET, reg, base);
}

/** ldr reg, [base, #offset] */
static inline void load_at(struct code *code, uint32_t reg, uint32_t base, uint32_t offset)
{
    put_registers(code, OP_STR_GENERAL | LOAD | STR_UNSIGNED_OFFSET | field(offset / 8, 12, 10),
                  reg, base);
}

static inline void adrp(struct code *code, uint32_t to, uint64_t address)
{
    int64_t pages =
        (int64_t)(address >> IMMEDIATE_BITS) - (int64_t)(code_address(code) >> IMMEDIATE_BITS);
    put(code, OP_ADRP | field(pages, 2, 29) | field(pages >> 2, 19, 5) | to);
}

static inline void nop(struct code *code)
{
    put(code, OP_NOP);
}

static inline void bl(struct code *code, struct label target)
{
    code_refer(code, target);
    put(code, OP_BL);
}

static inline void branch(struct code *code, struct label target)
{
    code_refer(code, target);
    put(code, OP_B);
}

static inline void branch_if(struct code *code, enum condition condition, struct label target)
{
    code_refer(code, target);
    put(code, OP_B_CONDITIONAL | condition);
}

static inline void link_branch(uint8_t *instruction, int64_t distance)
{
    uint32_t word = (uint32_t)load_word(instruction, 4, false);
    bool unconditional = word == OP_B || word == OP_BL;
    word |= unconditional ? field(distance / 4, 26, 0) : field(distance / 4, 19, 5);
    store_word(instruction, 4, false, word);
}

static inline void mov_address(struct code *code, uint32_t to, struct label target)
{
    code_refer(code, target);
    for (unsigned part = 0; part < ADDRESS_PARTS; part++)
        put(code, (part ? OP_MOVK : OP_MOVZ) | field(part, 2, 21) | to);
}

static inline void link_address(uint8_t *instructions, uint64_t address)
{
    for (size_t part = 0; part < ADDRESS_PARTS; part++) {
        uint8_t *word = instructions + 4 * part;
        store_word(word, 4, false,
                   load_word(word, 4, false) | field((uint16_t)(address >> 16 * part), 16, 5));
    }
}

static inline void blr(struct code *code, uint32_t reg)
{
    put_registers(code, OP_BLR, 0, reg);
}

static inline void br(struct code *code, uint32_t reg)
{
    put_registers(code, OP_BR, 0, reg);
}

static inline void sign_return_address(struct code *code, bool with_key_b)
{
    put(code, with_key_b ? OP_PACIBSP : OP_PACIASP);
}

static inline void authenticate_return_address(struct code *code, bool with_key_b)
{
    put(code, with_key_b ? OP_AUTIBSP : OP_AUTIASP);
}

static inline void authenticate_and_return(struct code *code, bool with_key_b)
{
    put(code, with_key_b ? OP_RETAB : OP_RETAA);
}

static inline void ret(struct code *code)
{
    put(code, OP_RET);
}

static inline void svc(struct code *code)
{
    put(code, OP_SVC);
}
