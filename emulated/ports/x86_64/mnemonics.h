/* The x86_64 instructions that frames are made of. Operands are in Intel's order, 64 bits wide. */
#pragma once

#include "emulated/ports/x86_64/x86_64.h"
#include "emulated/synth/code.h"
#include "support/endian.h"

enum {
    REX = 0x40,
    REX_W = 0x48,
    REX_R = 0x04,
    REX_B = 0x01,
    MOD_MEMORY = 0x00,
    MOD_DISP8 = 0x40,
    MOD_DISP32 = 0x80,
    MOD_REGISTER = 0xc0,
    /** As a base, these two encodings need an SIB byte and a displacement. */
    RM_SIB = 4,
    RM_NEEDS_DISP = 5,
    SIB_NO_INDEX = 0x24,

    OP_ESCAPE = 0x0f,
    OP_SYSCALL = 0x05,
    OP_PUSH = 0x50,
    OP_POP = 0x58,
    OP_PUSH_IMM32 = 0x68,
    OP_JCC = 0x80,
    OP_ALU_IMM32 = 0x81,
    OP_ALU_IMM8 = 0x83,
    OP_MOV_STORE = 0x89,
    OP_MOV_LOAD = 0x8b,
    OP_LEA = 0x8d,
    OP_NOP = 0x90,
    OP_MOV_IMM = 0xb8,
    OP_RET_POPPING = 0xc2,
    OP_RET = 0xc3,
    OP_LEAVE = 0xc9,
    OP_CALL = 0xe8,
    OP_JMP = 0xe9,
    OP_GROUP5 = 0xff,
    GROUP5_CALL = 2,
    GROUP5_JMP = 4,
    GROUP5_PUSH = 6,
};

enum operation {
    ADD = 0,
    OR = 1,
    AND = 4,
    SUB = 5,
    XOR = 6,
    CMP = 7,
};

enum condition {
    ABOVE_OR_EQUAL = 3,
    EQUAL = 4,
    NOT_EQUAL = 5,
};

/** The processor numbers the first eight registers in another order than DWARF. */
static inline uint32_t encoding(uint32_t reg)
{
    static const uint8_t first_eight[] = {
        [X86_64_RAX] = 0, [X86_64_RCX] = 1, [X86_64_RDX] = 2, [X86_64_RBX] = 3,
        [X86_64_RSP] = 4, [X86_64_RBP] = 5, [X86_64_RSI] = 6, [X86_64_RDI] = 7,
    };
    return reg < X86_64_R8 ? first_eight[reg] : reg;
}

static inline bool fits_byte(int64_t value)
{
    return value >= INT8_MIN && value <= INT8_MAX;
}

static inline void put_byte(struct code *code, uint32_t byte)
{
    bytes_add_word(&code->text, 1, byte);
}

static inline void put_signed(struct code *code, int64_t value)
{
    bytes_add_word(&code->text, fits_byte(value) ? 1 : 4, (uint64_t)value);
}

/** `field` is a register's encoding or an opcode extension. */
static inline void put_modrm(struct code *code, uint32_t opcode, uint32_t mod, uint32_t field,
                             uint32_t reg)
{
    uint32_t rex = opcode == OP_GROUP5 ? REX : REX_W; // These are 64 bits wide already.
    put_byte(code, rex | (field & 8 ? REX_R : 0U) | (reg >= X86_64_R8 ? REX_B : 0U));
    put_byte(code, opcode);
    put_byte(code, mod | (field & 7) << 3 | (encoding(reg) & 7));
}

static inline void put_memory(struct code *code, uint32_t opcode, uint32_t field, uint32_t base,
                              int64_t offset)
{
    uint32_t rm = encoding(base) & 7;
    uint32_t mod = fits_byte(offset) ? MOD_DISP8 : MOD_DISP32;
    if (offset == 0 && rm != RM_NEEDS_DISP)
        mod = MOD_MEMORY;
    put_modrm(code, opcode, mod, field, base);
    if (rm == RM_SIB)
        put_byte(code, SIB_NO_INDEX);
    if (mod != MOD_MEMORY)
        put_signed(code, offset);
}

/** An opcode that carries a register, with the REX prefix `rex` or none. */
static inline void put_short(struct code *code, uint32_t rex, uint32_t opcode, uint32_t reg)
{
    if (reg >= X86_64_R8)
        rex |= REX | REX_B;
    if (rex)
        put_byte(code, rex);
    put_byte(code, opcode | (encoding(reg) & 7));
}

static inline void push(struct code *code, uint32_t reg)
{
    put_short(code, 0, OP_PUSH, reg);
}

static inline void push_memory(struct code *code, uint32_t base, int64_t offset)
{
    put_memory(code, OP_GROUP5, GROUP5_PUSH, base, offset);
}

static inline void pop(struct code *code, uint32_t reg)
{
    put_short(code, 0, OP_POP, reg);
}

static inline void mov(struct code *code, uint32_t to, uint32_t from)
{
    put_modrm(code, OP_MOV_STORE, MOD_REGISTER, encoding(from), to);
}

static inline void mov_constant(struct code *code, uint32_t to, uint64_t value)
{
    bool wide = value > UINT32_MAX;
    put_short(code, wide ? REX_W : 0, OP_MOV_IMM, to);
    bytes_add_word(&code->text, wide ? 8 : 4, value);
}

static inline void load(struct code *code, uint32_t to, uint32_t base, int64_t offset)
{
    put_memory(code, OP_MOV_LOAD, encoding(to), base, offset);
}

static inline void store(struct code *code, uint32_t base, int64_t offset, uint32_t from)
{
    put_memory(code, OP_MOV_STORE, encoding(from), base, offset);
}

static inline void lea(struct code *code, uint32_t to, uint32_t base, int64_t offset)
{
    put_memory(code, OP_LEA, encoding(to), base, offset);
}

static inline void op(struct code *code, enum operation operation, uint32_t to, uint32_t from)
{
    put_modrm(code, (uint32_t)operation << 3 | 1, MOD_REGISTER, encoding(from), to);
}

static inline void op_constant(struct code *code, enum operation operation, uint32_t to,
                               int64_t value)
{
    put_modrm(code, fits_byte(value) ? OP_ALU_IMM8 : OP_ALU_IMM32, MOD_REGISTER, operation, to);
    put_signed(code, value);
}

/** or qword [base], 0 */
static inline void touch(struct code *code, uint32_t base)
{
    put_memory(code, OP_ALU_IMM8, OR, base, 0);
    put_signed(code, 0);
}

static inline void call(struct code *code, struct label target)
{
    code_refer(code, target);
    put_byte(code, OP_CALL);
    bytes_add_word(&code->text, 4, 0);
}

static inline void jmp(struct code *code, struct label target)
{
    code_refer(code, target);
    put_byte(code, OP_JMP);
    bytes_add_word(&code->text, 4, 0);
}

static inline void jump_if(struct code *code, enum condition condition, struct label target)
{
    code_refer(code, target);
    put_byte(code, OP_ESCAPE);
    put_byte(code, OP_JCC | (uint32_t)condition);
    bytes_add_word(&code->text, 4, 0);
}

static inline void link_branch(uint8_t *instruction, int64_t distance)
{
    int64_t opcode_size = instruction[0] == OP_ESCAPE ? 2 : 1;
    store_word(instruction + opcode_size, 4, false, (uint64_t)(distance - opcode_size - 4));
}

static inline void mov_address(struct code *code, uint32_t to, struct label target)
{
    code_refer(code, target);
    put_short(code, REX_W, OP_MOV_IMM, to);
    bytes_add_word(&code->text, 8, 0);
}

static inline void link_address(uint8_t *instruction, uint64_t address)
{
    store_word(instruction + 2, 8, false, address);
}

/** `how` is GROUP5_CALL or GROUP5_JMP. */
static inline void go_through(struct code *code, uint32_t how, uint32_t reg)
{
    put_modrm(code, OP_GROUP5, MOD_REGISTER, how, reg);
}

/** The same, or GROUP5_PUSH, with the word at `address`, which is reached from rip. */
static inline void use_word_at(struct code *code, uint32_t how, uint64_t address)
{
    put_byte(code, OP_GROUP5);
    put_byte(code, MOD_MEMORY | how << 3 | RM_NEEDS_DISP);
    bytes_add_word(&code->text, 4, address - (code_address(code) + 4));
}

static inline void push_constant(struct code *code, uint32_t value)
{
    put_byte(code, OP_PUSH_IMM32);
    bytes_add_word(&code->text, 4, value);
}

static inline void nop(struct code *code)
{
    put_byte(code, OP_NOP);
}

static inline void leave(struct code *code)
{
    put_byte(code, OP_LEAVE);
}

static inline void ret(struct code *code)
{
    put_byte(code, OP_RET);
}

/** A plain `ret` if `size` is 0. */
static inline void ret_popping(struct code *code, uint32_t size)
{
    put_byte(code, size ? OP_RET_POPPING : OP_RET);
    if (size)
        bytes_add_word(&code->text, 2, size);
}

static inline void system_call(struct code *code)
{
    put_byte(code, OP_ESCAPE);
    put_byte(code, OP_SYSCALL);
}
