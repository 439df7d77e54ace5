/*
 * The RISC-V instructions that frames are made of. Operands are in the assembler's order. None is
 * compressed, so that a stop such as `f+0x4` means an instruction here as it does on AArch64.
 */
#pragma once

#include "emulated/ports/riscv64/riscv64.h"
#include "emulated/synth/code.h"
#include "emulated/synth/relocation.h"
#include "support/endian.h"

#include <elf.h>

/** An opcode with its funct3 and funct7. */
#define OP_ADDI OP_IMMEDIATE
#define OP_SLLI (1U << 12 | OP_IMMEDIATE)
#define OP_ANDI (7U << 12 | OP_IMMEDIATE)
#define OP_ADDIW OP_IMMEDIATE_32
#define OP_ADD OP_REGISTER
#define OP_SUB (0x20U << 25 | OP_REGISTER)
#define OP_FMV_D_X (0x79U << 25 | OP_FP)

enum {
    /** The funct3 of a load or store. */
    DOUBLEWORD = 3 << 12,
    IMMEDIATE_BITS = 12,
    /** An immediate is below this, and not below its negative. */
    IMMEDIATE_LIMIT = 1 << (IMMEDIATE_BITS - 1),
};

enum condition {
    EQUAL = 0 << 12,
    NOT_EQUAL = 1 << 12,
    NOT_BELOW = 7 << 12,
};

static inline bool is_float(uint32_t reg)
{
    return reg >= RISCV_F0;
}

static inline uint32_t field(int64_t value, unsigned width, unsigned shift)
{
    return ((uint32_t)value & ((1U << width) - 1)) << shift;
}

/** A value is `upper_part` times 4096, plus this. */
static inline int64_t lower_part(int64_t value)
{
    return ((value & (2 * IMMEDIATE_LIMIT - 1)) ^ IMMEDIATE_LIMIT) - IMMEDIATE_LIMIT;
}

static inline int64_t upper_part(int64_t value)
{
    return (value >> IMMEDIATE_BITS) + (lower_part(value) < 0);
}

static inline void put(struct code *code, uint32_t instruction, uint32_t rd, uint32_t rs1,
                       uint32_t rs2)
{
    bytes_add_word(&code->text, 4,
                   instruction | field(rd, 5, 7) | field(rs1, 5, 15) | field(rs2, 5, 20));
}

static inline void put_immediate(struct code *code, uint32_t instruction, uint32_t rd, uint32_t rs1,
                                 int64_t value)
{
    put(code, instruction | field(value, IMMEDIATE_BITS, 20), rd, rs1, 0);
}

static inline void addi(struct code *code, uint32_t to, uint32_t from, int64_t value)
{
    put_immediate(code, OP_ADDI, to, from, value);
}

static inline void andi(struct code *code, uint32_t to, uint32_t from, int64_t mask)
{
    put_immediate(code, OP_ANDI, to, from, mask);
}

static inline void slli(struct code *code, uint32_t to, uint32_t from, unsigned count)
{
    put_immediate(code, OP_SLLI, to, from, count);
}

static inline void mv(struct code *code, uint32_t to, uint32_t from)
{
    addi(code, to, from, 0);
}

static inline void add(struct code *code, uint32_t to, uint32_t left, uint32_t right)
{
    put(code, OP_ADD, to, left, right);
}

static inline void sub(struct code *code, uint32_t to, uint32_t left, uint32_t right)
{
    put(code, OP_SUB, to, left, right);
}

static inline void lui(struct code *code, uint32_t to, int64_t upper)
{
    put(code, OP_LUI | field(upper, 20, IMMEDIATE_BITS), to, 0, 0);
}

static inline void auipc(struct code *code, uint32_t to, int64_t upper)
{
    put(code, OP_AUIPC | field(upper, 20, IMMEDIATE_BITS), to, 0, 0);
}

static inline void nop(struct code *code)
{
    mv(code, RISCV_ZERO, RISCV_ZERO);
}

/** Loads the top 32 significant bits, and then shifts in the rest, up to 12 at a time. */
static inline void li(struct code *code, uint32_t to, uint64_t constant)
{
    struct {
        unsigned shift;
        int64_t addend;
    } steps[3];
    size_t count = 0;
    int64_t value = (int64_t)constant;
    for (; value != (int32_t)value; count++) {
        unsigned zeroes = (unsigned)__builtin_ctzll((uint64_t)upper_part(value));
        steps[count].shift = IMMEDIATE_BITS + zeroes;
        steps[count].addend = lower_part(value);
        value = upper_part(value) >> zeroes;
    }
    if (upper_part(value))
        lui(code, to, upper_part(value));
    if (!upper_part(value))
        put_immediate(code, count ? OP_ADDIW : OP_ADDI, to, RISCV_ZERO, value);
    else if (lower_part(value))
        put_immediate(code, OP_ADDIW, to, to, lower_part(value));
    while (count-- > 0) {
        slli(code, to, to, steps[count].shift);
        if (steps[count].addend)
            addi(code, to, to, steps[count].addend);
    }
}

static inline void fmv_d_x(struct code *code, uint32_t to, uint32_t from)
{
    put(code, OP_FMV_D_X, to, from, 0);
}

/** ld or fld */
static inline void load(struct code *code, uint32_t reg, int64_t offset, uint32_t base)
{
    put_immediate(code, DOUBLEWORD | (is_float(reg) ? OP_LOAD_FP : OP_LOAD), reg, base, offset);
}

/** sd or fsd */
static inline void store(struct code *code, uint32_t reg, int64_t offset, uint32_t base)
{
    uint32_t opcode = DOUBLEWORD | (is_float(reg) ? OP_STORE_FP : OP_STORE);
    put(code, opcode | field(offset >> 5, 7, 25) | field(offset, 5, 7), 0, base, reg);
}

static inline void jalr(struct code *code, uint32_t link, uint32_t base)
{
    put(code, OP_JALR, link, base, 0);
}

static inline void ret(struct code *code)
{
    jalr(code, RISCV_ZERO, RISCV_RA);
}

static inline void ecall(struct code *code)
{
    put(code, OP_SYSTEM, 0, 0, 0);
}

/** It reaches 4 KiB. */
static inline void branch_if(struct code *code, uint32_t left, enum condition condition,
                             uint32_t right, struct label target)
{
    code_refer(code, target);
    put(code, OP_BRANCH | (uint32_t)condition, 0, left, right);
}

/** It reaches 1 MiB. */
static inline void jal(struct code *code, uint32_t link, struct label target)
{
    code_refer(code, target);
    put(code, OP_JAL, link, 0, 0);
}

/** An auipc into `base` and a jalr, as in `call` and `tail`. It reaches 2 GiB. */
static inline void jal_by_way_of(struct code *code, uint32_t link, uint32_t base,
                                 struct label target)
{
    code_refer(code, target);
    put(code, OP_AUIPC, base, 0, 0);
    jalr(code, link, base);
}

static inline void link_branch(uint8_t *instruction, int64_t distance)
{
    uint32_t opcode = field(instruction[0], 7, 0);
    uint32_t type = opcode == OP_BRANCH ? R_RISCV_BRANCH
                    : opcode == OP_JAL  ? R_RISCV_JAL
                                        : R_RISCV_CALL;
    relocation_apply(relocation_kind(&arch_riscv64, type), &arch_riscv64, instruction, 0,
                     (uint64_t)distance);
}

/** The same, to any address below 2^42. */
static inline void jal_far(struct code *code, uint32_t link, uint32_t base, struct label target)
{
    code_refer(code, target);
    lui(code, base, 0);
    addi(code, base, base, 0);
    slli(code, base, base, IMMEDIATE_BITS);
    jalr(code, link, base);
}

static inline void link_address(uint8_t *instructions, uint64_t address)
{
    int64_t page = upper_part((int64_t)address);
    const uint32_t fields[] = {field(upper_part(page), 20, IMMEDIATE_BITS),
                               field(page, IMMEDIATE_BITS, 20), 0,
                               field((int64_t)address, IMMEDIATE_BITS, 20)};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        uint8_t *word = instructions + 4 * i;
        store_word(word, 4, false, load_word(word, 4, false) | fields[i]);
    }
}
