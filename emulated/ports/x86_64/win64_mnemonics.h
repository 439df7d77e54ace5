/* The instructions that only Windows's frames need. */
#pragma once

#include "emulated/ports/x86_64/mnemonics.h"

enum {
    PREFIX_VECTOR = 0x66,
    /** These four follow OP_ESCAPE. */
    OP_MOVAPS_LOAD = 0x28,
    OP_MOVAPS_STORE = 0x29,
    OP_MOVQ_TO_VECTOR = 0x6e,
    OP_PSHUFD = 0x70,
    OP_MOV_STORE_IMM = 0xc7,
    OP_INT3 = 0xcc,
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
static inline void put_displaced(struct code *code, uint32_t field, uint32_t base, int64_t offset)
{
    uint32_t rm = encoding(base) & 7;
    put_byte(code, (fits_byte(offset) ? MOD_DISP8 : MOD_DISP32) | (field & 7) << 3 | rm);
    if (rm == RM_SIB)
        put_byte(code, SIB_NO_INDEX);
    put_signed(code, offset);
}

/** `opcode` is OP_MOVAPS_LOAD or OP_MOVAPS_STORE. */
static inline void move_vector(struct code *code, uint32_t opcode, uint32_t reg, uint32_t base,
                               int64_t offset)
{
    put_vector_opcode(code, 0, opcode, reg - X86_64_XMM0, encoding(base));
    put_displaced(code, reg - X86_64_XMM0, base, offset);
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
                                         int64_t offset)
{
    put_byte(code, REX_W | (to >= X86_64_R8 ? REX_R : 0U) | (base >= X86_64_R8 ? REX_B : 0U));
    put_byte(code, OP_LEA);
    put_displaced(code, encoding(to), base, offset);
}

/** A needless REX.W marks an indirect jump as one that ends an epilog. */
static inline void tail_jump_through(struct code *code, uint32_t reg)
{
    put_byte(code, REX_W | (reg >= X86_64_R8 ? REX_B : 0U));
    put_byte(code, OP_GROUP5);
    put_byte(code, MOD_REGISTER | GROUP5_JMP << 3 | (encoding(reg) & 7));
}
