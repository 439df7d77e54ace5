/* What an ARM instruction may do. The classes are those of the ARMv7-A manual, A5.1. */
#include "emulated/ports/arm/decode.h"

#include "support/bits.h"
#include "support/endian.h"

#include <capstone.h>

/** Bits 25 to 27. */
enum arm_class {
    CLASS_DATA_REGISTER,
    CLASS_DATA_IMMEDIATE,
    CLASS_MEMORY_IMMEDIATE,
    CLASS_MEMORY_REGISTER,
    CLASS_MULTIPLE,
    CLASS_BRANCH,
};

enum {
    ALWAYS = 14,
    UNCONDITIONAL = 15,
    BX = 0x12fff1,
    BLX_REGISTER = 0x12fff3,
    HINT = 0x320f0,
    /** Set in multiplications, and in loads and stores of halves and of pairs. */
    EXTRA_BITS = 0x90,
    EXCLUSIVE_MASK = 0x0f8000f0,
    EXCLUSIVE = 0x01800090,
    OPERATION_MOV = 13,
    OPERATION_MVN = 15,
};

static void decode_data_processing(uint32_t word, struct instruction *instruction)
{
    uint32_t rd = unsigned_bits(word, 12, 4);
    uint32_t operation = unsigned_bits(word, 21, 4);
    bool is_move = operation == OPERATION_MOV || operation == OPERATION_MVN;
    bool has_register = unsigned_bits(word, 25, 3) == CLASS_DATA_REGISTER;
    uint32_t source = !is_move       ? unsigned_bits(word, 16, 4)
                      : has_register ? unsigned_bits(word, 0, 4)
                                     : ARM_R0;
    writes(instruction, 1U << rd);
    copies(instruction, is_move ? 1U << source : 0);
    instruction->loads_sp = rd == ARM_SP && source != ARM_SP;
    if (rd == ARM_PC)
        decode_jump_to(instruction, source);
}

static void decode_data(uint32_t word, struct instruction *instruction)
{
    uint32_t rd = 1U << unsigned_bits(word, 12, 4);
    uint32_t rn = 1U << unsigned_bits(word, 16, 4);
    if (unsigned_bits(word, 4, 24) == BX) {
        decode_jump_to(instruction, unsigned_bits(word, 0, 4));
    } else if (unsigned_bits(word, 4, 24) == BLX_REGISTER) {
        writes(instruction, 1U << ARM_LR);
        instruction->transfer = TRANSFER_CALL;
    } else if (unsigned_bits(word, 8, 20) == HINT) {
        decode_hint(instruction, unsigned_bits(word, 0, 8));
    } else if (!unsigned_bits(word, 25, 1) && (word & EXTRA_BITS) == EXTRA_BITS) {
        bool is_strd = unsigned_bits(word, 4, 4) == 0xf && !unsigned_bits(word, 20, 1);
        writes(instruction, rn | rd | rd << 1);
        copies(instruction, is_strd ? rd | rd << 1 : 0);
        static const uint8_t exclusive_sizes[] = {4, 8, 1, 2};
        if ((word & EXCLUSIVE_MASK) == EXCLUSIVE)
            needs_alignment(instruction, unsigned_bits(word, 16, 4),
                            exclusive_sizes[unsigned_bits(word, 21, 2)]);
    } else if (unsigned_bits(word, 23, 2) == 2) {
        // Comparisons; or, in their place, `movw`, `clz`, short multiplications and the like.
        writes(instruction, unsigned_bits(word, 20, 1) ? 0 : rd | rn);
    } else {
        decode_data_processing(word, instruction);
    }
}

static void decode_memory(uint32_t word, struct instruction *instruction)
{
    uint32_t rt = 1U << unsigned_bits(word, 12, 4);
    uint32_t base = unsigned_bits(word, 16, 4);
    bool is_media = unsigned_bits(word, 25, 1) && unsigned_bits(word, 4, 1);
    if (is_media) {
        writes(instruction, rt | 1U << base);
    } else if (unsigned_bits(word, 20, 1)) {
        decode_load(instruction, rt, base);
    } else {
        writes(instruction, 1U << base);
        copies(instruction, rt);
    }
}

static void decode_conditional(uint32_t word, struct instruction *instruction)
{
    switch (unsigned_bits(word, 25, 3)) {
    case CLASS_DATA_REGISTER:
    case CLASS_DATA_IMMEDIATE:
        decode_data(word, instruction);
        break;
    case CLASS_MEMORY_IMMEDIATE:
    case CLASS_MEMORY_REGISTER:
        decode_memory(word, instruction);
        break;
    case CLASS_MULTIPLE:
        decode_multiple(word, instruction);
        break;
    case CLASS_BRANCH:
        writes(instruction, unsigned_bits(word, 24, 1) << ARM_LR);
        instruction->transfer = unsigned_bits(word, 24, 1) ? TRANSFER_CALL
                                : word >> 28 == ALWAYS     ? TRANSFER_JUMP
                                                           : TRANSFER_BRANCH;
        break;
    default:
        instruction->is_syscall = unsigned_bits(word, 24, 4) == 0xf;
        if (!instruction->is_syscall)
            decode_coprocessor(word, instruction);
    }
}

static void decode(const uint8_t *code, size_t size, struct instruction *instruction)
{
    instruction->size = 4;
    if (size < instruction->size)
        return;
    uint32_t word = (uint32_t)load_word(code, 4, false);
    uint32_t condition = word >> 28;
    if (condition == UNCONDITIONAL) {
        // `blx` to a label; else NEON, barriers and preloads.
        bool is_call = unsigned_bits(word, 25, 3) == CLASS_BRANCH;
        instruction->transfer = is_call ? TRANSFER_CALL : TRANSFER_NONE;
        instruction->may_write_vectors = !is_call;
        writes(instruction, 1U << (is_call ? ARM_LR : unsigned_bits(word, 16, 4)));
        return;
    }
    decode_conditional(word, instruction);
    // Unicorn is left to skip the rest, since nothing depends on whether they ran.
    if (condition != ALWAYS && (instruction->transfer > TRANSFER_BRANCH || instruction->loads_sp ||
                                instruction->is_syscall || instruction->assist))
        instruction->condition = (uint8_t)(CONDITION_IN_OPCODE | condition);
}

const struct arch_decoder arm_decoder = {CS_ARCH_ARM, CS_MODE_ARM, .decode = decode};
