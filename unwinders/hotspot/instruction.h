/* What an instruction does to the stack and to control, in terms that suit any architecture. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /** Registers go by their DWARF numbers, except that AArch64's d8 to d15 follow its sp. */
    HS_FIRST_VECTOR = 32,
    /** Holds a word on its way from memory to memory. */
    HS_SCRATCH = 40,
    HS_REGISTER_COUNT,
    /** As destinations, this and the next discard the value. */
    HS_ZERO = HS_REGISTER_COUNT,
    /** An operand whose value is never known, such as a part of a register. */
    HS_OTHER,
    HS_EFFECT_LIMIT = 3,
    HS_INSTRUCTION_LIMIT = 15,
};

/** base + index * scale + constant */
struct hs_sum {
    uint8_t base;
    uint8_t index;
    int16_t scale;
    uint64_t constant;
};

enum hs_operation {
    HS_SET,
    /** The sum's base and its constant, bit by bit. */
    HS_AND,
    /** Of a whole word, at the sum. */
    HS_LOAD,
    HS_STORE,
};

struct hs_effect {
    enum hs_operation operation;
    uint8_t subject;
    struct hs_sum sum;
};

enum hs_flow {
    HS_NEXT,
    /** It may be a safepoint's poll, and goes on to the next. */
    HS_POLL,
    HS_BRANCH,
    HS_JUMP,
    /** A jump of the form that the interpreter uses to reach the next bytecode. */
    HS_DISPATCH,
    HS_CALL,
    HS_RETURN,
    HS_TRAP,
};

struct hs_instruction {
    uint8_t size;
    enum hs_flow flow;
    /** Where control goes. An x86 `ret` leaves that to its reader, as it does the pop. */
    struct hs_sum target;
    /** A bit for each register that it leaves unknown, after the effects. */
    uint64_t clobbers;
    uint8_t effect_count;
    struct hs_effect effects[HS_EFFECT_LIMIT];
};

struct hs_instruction_set {
    /** Returns NULL if it fails. This and `close` may both be NULL. */
    void *(*open)(void);
    void (*close)(void *decoder);
    /** `result` begins as an instruction that does nothing. False if there is none. */
    bool (*decode)(void *decoder, uint64_t pc, const uint8_t *bytes, size_t size,
                   struct hs_instruction *result);
};

extern const struct hs_instruction_set hs_x86_64_instructions;
extern const struct hs_instruction_set hs_aarch64_instructions;

static inline struct hs_sum hs_offset(uint8_t base, int64_t constant)
{
    return (struct hs_sum){base, HS_ZERO, 0, (uint64_t)constant};
}

static inline void hs_add_effect(struct hs_instruction *instruction, enum hs_operation operation,
                                 uint8_t subject, struct hs_sum sum)
{
    instruction->effects[instruction->effect_count++] = (struct hs_effect){operation, subject, sum};
}

static inline void hs_clobber(struct hs_instruction *instruction, uint8_t number)
{
    if (number < HS_REGISTER_COUNT)
        instruction->clobbers |= UINT64_C(1) << number;
}
