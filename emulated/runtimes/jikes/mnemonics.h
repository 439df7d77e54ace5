/* The x86_64 instructions that only Jikes RVM's frames have. */
#pragma once

#include "emulated/ports/x86_64/mnemonics.h"
#include "emulated/runtimes/jikes/jikes.h"

enum {
    JIKES_OP_PUSH_IMM32 = 0x68,
    JIKES_OP_POP_MEMORY = 0x8f,
    JIKES_OP_MOV_IMM32 = 0xc7,
};

static inline void push_number(struct code *code, int32_t value)
{
    put_byte(code, JIKES_OP_PUSH_IMM32);
    bytes_add_word(&code->text, 4, (uint64_t)value);
}

/** push or pop qword [rsi + framePointer], with no prefix. */
static inline void move_fp_field(struct code *code, uint32_t opcode, uint32_t extension)
{
    put_byte(code, opcode);
    put_byte(code, MOD_DISP8 | extension << 3 | encoding(X86_64_RSI));
    put_byte(code, JIKES_THREAD_FP);
}

/** mov dword [rsp], value */
static inline void store_half(struct code *code, int32_t value)
{
    put_byte(code, JIKES_OP_MOV_IMM32);
    put_byte(code, MOD_MEMORY | RM_SIB);
    put_byte(code, SIB_NO_INDEX);
    bytes_add_word(&code->text, 4, (uint64_t)value);
}
