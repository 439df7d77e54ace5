/* The ways in which call frame information can say the same rules. README.md explains each. */
#pragma once

#include "emulated/arch/arch.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** The tag of code that has any dialect, and of code whose dialect no compiler or linker writes. */
#define DIALECT_TAG "dialect"
#define RARE_DIALECT_TAG "rare_dialect"

/** A dialect is a set of these, with a bit for each. The empty one is much as gcc writes. */
enum dialect_word {
    // Call frame instructions.
    DIALECT_ADVANCE_LOC1,
    DIALECT_ADVANCE_LOC2,
    DIALECT_ADVANCE_LOC4,
    DIALECT_SET_LOC,
    DIALECT_EARLY_START,
    DIALECT_WHOLE_CFA,
    DIALECT_EXTENDED,
    DIALECT_SIGNED,
    DIALECT_NEGATIVE_OFFSET,
    DIALECT_RESTORE,
    DIALECT_SAME_VALUE,
    DIALECT_RESTORE_TO_CIE,
    DIALECT_OWN_REGISTER,
    DIALECT_VAL_OFFSET,
    DIALECT_NOP,
    DIALECT_ARGS_SIZE,
    DIALECT_REMEMBER_STATE,
    DIALECT_NESTED_STATES,

    // Expressions.
    DIALECT_EXPRESSIONS,
    DIALECT_VAL_EXPRESSION,
    DIALECT_OP_CONST,
    DIALECT_OP_ADDR,
    DIALECT_OP_BREG,
    DIALECT_OP_STACK,
    DIALECT_OP_ARITHMETIC,
    DIALECT_OP_ABS,
    DIALECT_OP_DIV,
    DIALECT_OP_MOD,
    DIALECT_OP_LOGIC,
    DIALECT_OP_SHIFT,
    DIALECT_OP_SHRA,
    DIALECT_OP_COMPARE,
    DIALECT_OP_BRANCH,
    DIALECT_OP_DEREF_SIZE,

    // What the CIE says of the instructions.
    DIALECT_CODE_FACTOR_1,
    DIALECT_CODE_FACTOR_2,
    DIALECT_DATA_FACTOR_MINUS_4,
    DIALECT_DATA_FACTOR_MINUS_1,
    DIALECT_DATA_FACTOR_8,
    DIALECT_BARE_CIE,

    // The form of the entries.
    DIALECT_LONG_LEB128,
    DIALECT_EMPTY_FDES,
    DIALECT_VERSION_3,
    DIALECT_VERSION_4,
    DIALECT_DEBUG_FRAME,
    DIALECT_DISCARDED_FDES,
    DIALECT_LENGTH_64,
    DIALECT_PERSONALITY,
    DIALECT_WIDE_PERSONALITY,
    DIALECT_ALIGNED_PERSONALITY,
    DIALECT_DIRECT_PERSONALITY,
    DIALECT_LSDA,
    DIALECT_REORDERED,
    DIALECT_NO_AUGMENTATION,
    DIALECT_ABSPTR,
    DIALECT_UDATA4,
    DIALECT_UDATA8,
    DIALECT_ULEB128,
    DIALECT_SDATA2,
    DIALECT_SDATA8,
    DIALECT_SLEB128,

    // The module's index.
    DIALECT_NO_INDEX,
    DIALECT_EMPTY_INDEX,
    DIALECT_WIDE_INDEX,
    DIALECT_WORD_COUNT,
};

_Static_assert(DIALECT_WORD_COUNT <= 64, "a dialect is one word of bits");

#define DIALECT(word) (UINT64_C(1) << DIALECT_##word)
#define DIALECT_RANGE(first, last) (2 * DIALECT(last) - DIALECT(first))
/** Only a module takes these. */
#define DIALECT_INDEXES DIALECT_RANGE(NO_INDEX, WIDE_INDEX)

/** NULL for the index after the last. */
const char *dialect_word(size_t index);
/** The same without the words that only a module takes. */
const char *function_dialect_word(size_t index);

/** The words that cannot be chosen together with this one. */
uint64_t dialect_rivals(enum dialect_word word);
/** The words that these are special cases of. */
uint64_t dialect_implied(uint64_t dialect);
/** A function's words, those of its module that they leave room for, and all that these need. */
uint64_t dialect_combine(const struct arch *arch, uint64_t of_module, uint64_t of_function);
/** Whether no compiler or linker writes some word of it. */
bool dialect_is_rare(uint64_t dialect);
