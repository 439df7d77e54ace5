#include "emulated/ports/arm/decode.h"

#include "support/bits.h"

void decode_load(struct instruction *instruction, uint32_t loaded, uint32_t base)
{
    writes(instruction, loaded | 1U << base);
    instruction->loads_sp = loaded >> ARM_SP & 1;
    // The old APCS returns by `ldmdb fp, {fp, sp, pc}`.
    if (loaded >> ARM_PC & 1)
        instruction->transfer =
            base == ARM_SP || instruction->loads_sp ? TRANSFER_RETURN : TRANSFER_INDIRECT_JUMP;
}

void decode_multiple(uint32_t word, struct instruction *instruction)
{
    uint32_t list = unsigned_bits(word, 0, 16);
    uint32_t base = unsigned_bits(word, 16, 4);
    bool is_load = unsigned_bits(word, 20, 1);
    decode_load(instruction, is_load ? list : 0, base);
    copies(instruction, is_load ? 0 : list);
}

/** Of d8 to d15, those that a `vstr` or a `vstm` stores, as `may_read` has them. */
static uint32_t stored_doubles(uint32_t word)
{
    enum {
        /** The bits P and W, which tell `vstr` from `vstm`. */
        INDEXING_MASK = 0x01200000,
        SINGLE_REGISTER = 0x01000000,
        D8_TO_D15 = 0xff00,
    };
    bool is_double = unsigned_bits(word, 8, 1);
    uint32_t first = unsigned_bits(word, 12, 4) | (is_double ? unsigned_bits(word, 22, 1) << 4 : 0);
    uint32_t count = (word & INDEXING_MASK) == SINGLE_REGISTER ? 1 : unsigned_bits(word, 1, 5);
    return (uint32_t)(((UINT64_C(1) << count) - 1) << first) & D8_TO_D15;
}

void decode_coprocessor(uint32_t word, struct instruction *instruction)
{
    uint32_t rt = 1U << unsigned_bits(word, 12, 4);
    uint32_t rn = 1U << unsigned_bits(word, 16, 4);
    bool moves_two = unsigned_bits(word, 21, 7) == 0x62;
    bool is_memory = unsigned_bits(word, 25, 3) == 6 && !moves_two;
    bool is_store = is_memory && !unsigned_bits(word, 20, 1);
    writes(instruction, is_memory ? rn : moves_two || unsigned_bits(word, 4, 1) ? rt | rn : 0);
    if (is_memory)
        needs_alignment(instruction, unsigned_bits(word, 16, 4), 4);
    instruction->may_write_vectors = !is_store;
    instruction->may_read = is_store ? stored_doubles(word) : 0;
}

void decode_jump_to(struct instruction *instruction, uint32_t source)
{
    writes(instruction, 0);
    instruction->transfer = source == ARM_LR   ? TRANSFER_RETURN
                            : source == ARM_PC ? TRANSFER_JUMP
                                               : TRANSFER_INDIRECT_JUMP;
}

void decode_hint(struct instruction *instruction, uint32_t number)
{
    enum {
        YIELD = 1,
        WFI = 3
    };
    writes(instruction, 0);
    instruction->assist = number >= YIELD && number <= WFI ? ASSIST_WAIT : 0;
}
