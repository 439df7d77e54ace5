/* More AArch64 instructions, in the encodings that HotSpot's assembler chooses. */
#pragma once

#include "emulated/ports/aarch64/mnemonics.h"

/** With the size's logarithm in the top two bits. */
#define HS_OP_STR_UNSIGNED 0x39000000U
/** ldr x, [base, w, uxtw #3] */
#define HS_OP_LDR_INDEXED 0xf8605800U
#define HS_OP_ORR 0xaa000000U
#define HS_OP_ADR 0x10000000U
#define HS_OP_CBZ 0xb4000000U
#define HS_OP_CBNZ 0xb5000000U
#define HS_OP_NOP 0xd503201fU
#define HS_OP_BRK 0xd4200000U

enum {
    HS_HIGHER = 8,
    HS_WORD_SHIFT = 3,
};

static inline void move_sized(struct code *code, enum direction direction, size_t size,
                              uint32_t reg, uint32_t base, int64_t offset)
{
    uint32_t opcode = HS_OP_STR_UNSIGNED | field(__builtin_ctzl(size), 2, 30) | direction;
    if (offset >= 0) {
        put_registers(code, opcode | field(offset / (int64_t)size, 12, 10), reg, base);
        return;
    }
    // x9 reaches what the unscaled form cannot.
    if (offset < -SINGLE_WRITEBACK_LIMIT) {
        sub_constant(code, AARCH64_X0 + 9, base, (uint32_t)-offset);
        base = AARCH64_X0 + 9;
        offset = 0;
    }
    put_registers(code, (opcode & ~(uint32_t)STR_UNSIGNED_OFFSET) | field(offset, 9, 12), reg,
                  base);
}

static inline void load_sized(struct code *code, size_t size, uint32_t to, uint32_t base,
                              int64_t offset)
{
    move_sized(code, LOAD, size, to, base, offset);
}

static inline void store_sized(struct code *code, size_t size, uint32_t base, int64_t offset,
                               uint32_t from)
{
    move_sized(code, STORE, size, from, base, offset);
}

static inline void ldr(struct code *code, uint32_t to, uint32_t base, int64_t offset)
{
    move_sized(code, LOAD, 8, to, base, offset);
}

static inline void str(struct code *code, uint32_t from, uint32_t base, int64_t offset)
{
    move_sized(code, STORE, 8, from, base, offset);
}

/** str reg, [base, #-8]! */
static inline void push_on(struct code *code, uint32_t reg, uint32_t base)
{
    put_registers(code, OP_STR_GENERAL | field(-8, 9, 12) | field(PRE_INDEX, 2, 10), reg, base);
}

/** ldp or stp, with x29 as the base. */
static inline void move_pair_by_fp(struct code *code, enum direction direction, uint32_t first,
                                   uint32_t second, int64_t offset)
{
    uint32_t opcode = (is_vector(first) ? OP_STP_DOUBLE : OP_STP_GENERAL) | direction;
    put_registers(code,
                  opcode | field(OFFSET, 2, 23) | field(offset / 8, 7, 15) | field(second, 5, 10),
                  first, AARCH64_FP);
}

/** Neither is sp. */
static inline void move(struct code *code, uint32_t to, uint32_t from)
{
    put_registers(code, HS_OP_ORR | field(from, 5, 16), to, XZR);
}

/** Always four instructions. */
static inline void move_constant(struct code *code, uint32_t to, uint64_t value)
{
    for (unsigned part = 0; part < 4; part++)
        put(code, (part ? OP_MOVK : OP_MOVZ) | field(part, 2, 21) |
                      field((uint16_t)(value >> 16 * part), 16, 5) | to);
}

/** `opcode` is OP_ADD or OP_SUB, and `right` counts words. */
static inline void op_words(struct code *code, uint32_t opcode, uint32_t to, uint32_t left,
                            uint32_t right)
{
    put_registers(code, opcode | field(right, 5, 16) | field(HS_WORD_SHIFT, 3, 10), to, left);
}

static inline void adr(struct code *code, uint32_t to, uint64_t address)
{
    put(code, HS_OP_ADR | field((int64_t)(address - code_address(code)) / 4, 19, 5) | to);
}

/** `opcode` is HS_OP_CBZ or HS_OP_CBNZ. */
static inline void test_and_branch(struct code *code, uint32_t opcode, uint32_t reg,
                                   struct label target)
{
    code_refer(code, target);
    put(code, opcode | reg);
}

static inline void brk_instruction(struct code *code)
{
    put(code, HS_OP_BRK);
}
