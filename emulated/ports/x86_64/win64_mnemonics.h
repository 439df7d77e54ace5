/* The instructions that only Windows's frames need. */
#pragma once

#include "emulated/ports/x86_64/mnemonics.h"

enum {
    PREFIX_VECTOR = 0x66,
    PREFIX_BND = 0xf2,
    PREFIX_REP = 0xf3,
    /** These four follow OP_ESCAPE. */
    OP_MOVAPS_LOAD = 0x28,
    OP_MOVAPS_STORE = 0x29,
    OP_MOVQ_TO_VECTOR = 0x6e,
    OP_PSHUFD = 0x70,
    OP_PUSHF = 0x9c,
    OP_MOV_STORE_IMM = 0xc7,
    OP_INT3 = 0xcc,
    OP_JMP_SHORT = 0xeb,
    /** For pshufd: the low two of four words, then the same two the other way round. */
    MIRROR_WORDS = 0x14,
};

static inline void store_constant(struct code *code, uint32_t base, int64_t offset, uint32_t value)
{
    put_memory(code, OP_MOV_STORE_IMM, 0, base, offset);
    bytes_add_word(&code->text, 4, value);
}

static inline void put_vector_opcode(struct code *code, uint32_t rex, uint32_t opcode,
                                     uint32_t vector, uint32_t other)
{
    rex |= (vector & 8 ? REX | REX_R : 0U) | (other & 8 ? REX | REX_B : 0U);
    if (rex)
        put_byte(code, rex);
    put_byte(code, OP_ESCAPE);
    put_byte(code, opcode);
}

/** From the ModRM byte on. It has a displacement even if that is zero. */
static inline void put_displaced(struct code *code, uint32_t field, uint32_t base, int64_t offset,
                                 bool is_wide)
{
    is_wide |= !fits_byte(offset);
    uint32_t rm = encoding(base) & 7;
    put_byte(code, (is_wide ? MOD_DISP32 : MOD_DISP8) | (field & 7) << 3 | rm);
    if (rm == RM_SIB)
        put_byte(code, SIB_NO_INDEX);
    bytes_add_word(&code->text, is_wide ? 4 : 1, (uint64_t)offset);
}

/** `opcode` is OP_MOVAPS_LOAD or OP_MOVAPS_STORE. */
static inline void move_vector(struct code *code, uint32_t opcode, uint32_t reg, uint32_t base,
                               int64_t offset)
{
    put_vector_opcode(code, 0, opcode, reg - X86_64_XMM0, encoding(base));
    put_displaced(code, reg - X86_64_XMM0, base, offset, false);
}

/** Makes both halves of `reg` from the general register `from`, each different. */
static inline void fill_vector(struct code *code, uint32_t reg, uint32_t from)
{
    uint32_t vector = reg - X86_64_XMM0;
    put_byte(code, PREFIX_VECTOR);
    put_vector_opcode(code, REX_W, OP_MOVQ_TO_VECTOR, vector, encoding(from));
    put_byte(code, MOD_REGISTER | (vector & 7) << 3 | (encoding(from) & 7));
    put_byte(code, PREFIX_VECTOR);
    put_vector_opcode(code, 0, OP_PSHUFD, vector, vector);
    put_byte(code, MOD_REGISTER | (vector & 7) << 3 | (vector & 7));
    put_byte(code, MIRROR_WORDS);
}

/** The only form of `lea` that counts in an epilog. */
static inline void lea_with_displacement(struct code *code, uint32_t to, uint32_t base,
                                         int64_t offset, bool is_wide)
{
    put_byte(code, REX_W | (to >= X86_64_R8 ? REX_R : 0U) | (base >= X86_64_R8 ? REX_B : 0U));
    put_byte(code, OP_LEA);
    put_displaced(code, encoding(to), base, offset, is_wide);
}

static inline void op_wide_constant(struct code *code, enum operation operation, uint32_t to,
                                    int64_t value)
{
    put_modrm(code, OP_ALU_IMM32, MOD_REGISTER, operation, to);
    bytes_add_word(&code->text, 4, (uint64_t)value);
}

/** A short jump, if that reaches. */
static inline void jump_to(struct code *code, uint64_t address)
{
    size_t size = fits_byte((int64_t)(address - code_address(code) - 2)) ? 1 : 4;
    put_byte(code, size == 1 ? OP_JMP_SHORT : OP_JMP);
    bytes_add_word(&code->text, size, address - code_address(code) - size);
}

static inline void jump_to_next(struct code *code)
{
    jump_to(code, code_address(code) + 2);
}

/** `rex` is 0, or the needless REX_W that marks an indirect jump as one that ends an epilog. */
static inline void jump_through(struct code *code, uint32_t rex, uint32_t mod, uint32_t reg)
{
    if (reg >= X86_64_R8)
        rex |= REX | REX_B;
    if (rex)
        put_byte(code, rex);
    put_byte(code, OP_GROUP5);
    put_byte(code, mod | GROUP5_JMP << 3 | (encoding(reg) & 7));
}

/** jmp [rip + N] */
static inline void jump_through_pointer(struct code *code, uint32_t rex, uint64_t pointer)
{
    jump_through(code, rex, MOD_MEMORY, X86_64_RBP); // Its encoding means rip here.
    bytes_add_word(&code->text, 4, pointer - code_address(code) - 4);
}

/**
 * Loads the address that aim_pointer() will give. Returns the address of the operand, which so
 * serves as a pointer in memory too, with no data among the instructions.
 */
static inline uint64_t mov_pointer(struct code *code, uint32_t to)
{
    mov_constant(code, to, UINT64_MAX);
    return code_address(code) - sizeof(uint64_t);
}

/** Makes it point at the next instruction. */
static inline void aim_pointer(struct code *code, uint64_t pointer)
{
    bytes_set_word(&code->text, pointer - code->origin, sizeof(uint64_t), code_address(code));
}

static inline void fill_with_traps(struct code *code, uint64_t end)
{
    while (code_address(code) < end)
        put_byte(code, OP_INT3);
}
