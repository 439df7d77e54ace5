/* More x86_64 instructions, in the encodings that HotSpot's assembler chooses. */
#pragma once

#include "emulated/ports/x86_64/mnemonics.h"

enum {
    HS_OP_SUB_LOAD = 0x2b,
    HS_OP_CMP_LOAD = 0x3b,
    HS_OP_PUSH_IMM32 = 0x68,
    HS_OP_JG_SHORT = 0x7f,
    HS_OP_TEST = 0x85,
    HS_OP_MOVZX_BYTE = 0xb6,
    HS_OP_MOVZX_WORD = 0xb7,
    HS_OP_SHIFT = 0xc1,
    HS_OP_MOV_IMM32 = 0xc7,
    HS_OP_HLT = 0xf4,
    HS_OP_TEST_IMM32 = 0xf7,
    HS_GROUP5_DEC = 1,
    HS_SHR = 5,
    HS_SAR = 7,
    HS_REX_X = 0x02,
    HS_SCALE_8 = 0xc0,
    /** rsp + 8 * rcx */
    HS_SIB_RSP_RCX_8 = 0xcc,

    HS_ABOVE = 7,
    HS_LESS_OR_EQUAL = 14,
};

/** The operands of an instruction that is `size` bytes wide. `opcode` may begin with OP_ESCAPE. */
static inline void put_sized(struct code *code, size_t size, uint32_t opcode, uint32_t field,
                             uint32_t base, int64_t offset)
{
    uint32_t rex = (size == 8 ? REX_W : 0U) | (field & 8 ? REX | REX_R : 0U) |
                   (base >= X86_64_R8 ? REX | REX_B : 0U);
    uint32_t rm = encoding(base) & 7;
    uint32_t mod = fits_byte(offset) ? MOD_DISP8 : MOD_DISP32;
    if (offset == 0 && rm != RM_NEEDS_DISP)
        mod = MOD_MEMORY;
    if (rex)
        put_byte(code, rex);
    if (opcode > UINT8_MAX)
        put_byte(code, opcode >> 8);
    put_byte(code, opcode);
    put_byte(code, mod | (field & 7) << 3 | rm);
    if (rm == RM_SIB)
        put_byte(code, SIB_NO_INDEX);
    if (mod != MOD_MEMORY)
        put_signed(code, offset);
}

static inline void load_sized(struct code *code, size_t size, uint32_t to, uint32_t base,
                              int64_t offset)
{
    put_sized(code, size, size == 2 ? OP_ESCAPE << 8 | HS_OP_MOVZX_WORD : OP_MOV_LOAD, encoding(to),
              base, offset);
}

static inline void store_sized(struct code *code, size_t size, uint32_t base, int64_t offset,
                               uint32_t from)
{
    put_sized(code, size, OP_MOV_STORE, encoding(from), base, offset);
}

static inline void store_zero(struct code *code, uint32_t base, int64_t offset)
{
    put_memory(code, HS_OP_MOV_IMM32, 0, base, offset);
    bytes_add_word(&code->text, 4, 0);
}

static inline void move(struct code *code, uint32_t to, uint32_t from)
{
    put_modrm(code, OP_MOV_LOAD, MOD_REGISTER, encoding(to), from);
}

static inline void move_constant(struct code *code, uint32_t to, uint64_t value)
{
    put_short(code, REX_W, OP_MOV_IMM, to);
    bytes_add_word(&code->text, 8, value);
}

static inline void push_zero(struct code *code)
{
    put_byte(code, HS_OP_PUSH_IMM32);
    bytes_add_word(&code->text, 4, 0);
}

/** An instruction on two registers below r8, 32 bits wide. `field` is as for put_modrm(). */
static inline void put_narrow(struct code *code, uint32_t opcode, uint32_t field, uint32_t reg)
{
    put_byte(code, opcode);
    put_byte(code, MOD_REGISTER | field << 3 | encoding(reg));
}

static inline void jump_through(struct code *code, uint32_t reg)
{
    if (reg >= X86_64_R8)
        put_byte(code, REX | REX_B);
    put_byte(code, OP_GROUP5);
    put_byte(code, MOD_REGISTER | GROUP5_JMP << 3 | (encoding(reg) & 7));
}

static inline void jump_through_memory(struct code *code, uint32_t base, int64_t offset)
{
    put_sized(code, 4, OP_GROUP5, GROUP5_JMP, base, offset);
}

/** `how` is HS_SHR or HS_SAR. */
static inline void bytes_to_words(struct code *code, uint32_t how, uint32_t reg)
{
    put_modrm(code, HS_OP_SHIFT, MOD_REGISTER, how, reg);
    put_byte(code, 3);
}

/** An instruction whose operand is [base + 8 * index]. `rex` is REX or REX_W. */
static inline void put_indexed(struct code *code, uint32_t rex, uint32_t opcode, uint32_t field,
                               uint32_t base, uint32_t index)
{
    bool needs_offset = (encoding(base) & 7) == RM_NEEDS_DISP;
    put_byte(code, rex | (field & 8 ? REX_R : 0U) | (index >= X86_64_R8 ? HS_REX_X : 0U) |
                       (base >= X86_64_R8 ? REX_B : 0U));
    put_byte(code, opcode);
    put_byte(code, (needs_offset ? MOD_DISP8 : MOD_MEMORY) | (field & 7) << 3 | RM_SIB);
    put_byte(code, HS_SCALE_8 | (encoding(index) & 7) << 3 | (encoding(base) & 7));
    if (needs_offset)
        put_byte(code, 0);
}

static inline void halt(struct code *code)
{
    put_byte(code, HS_OP_HLT);
}
