/* The ways in which call frame information can say the same rules. */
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
    /** These three give the least width of each advance. */
    DIALECT_ADVANCE_LOC1,
    DIALECT_ADVANCE_LOC2,
    DIALECT_ADVANCE_LOC4,
    DIALECT_SET_LOC,
    /** A gap lies before the function, and its FDE covers it, so the first advance is long. */
    DIALECT_EARLY_START,
    /** The CFA's register and offset are always stated together. */
    DIALECT_WHOLE_CFA,
    /** DW_CFA_offset_extended and DW_CFA_restore_extended. */
    DIALECT_EXTENDED,
    /** The instructions that end in _sf. */
    DIALECT_SIGNED,
    /** DW_CFA_GNU_negative_offset_extended. */
    DIALECT_NEGATIVE_OFFSET,
    /** These four say that a register is as on entry, straight after a wrong rule for it. */
    DIALECT_RESTORE,
    DIALECT_SAME_VALUE,
    /** It is also done to the return address, for which x86_64's CIE has a rule. */
    DIALECT_RESTORE_TO_CIE,
    /** DW_CFA_register names the register itself. */
    DIALECT_OWN_REGISTER,
    /** The stack pointer has a rule. */
    DIALECT_VAL_OFFSET,
    DIALECT_NOP,
    DIALECT_ARGS_SIZE,
    /** Rows are spoilt and brought back, and the epilogue returns to an earlier row. */
    DIALECT_REMEMBER_STATE,
    DIALECT_NESTED_STATES,

    // Expressions.
    /** The CFA and the saved registers have expressions. */
    DIALECT_EXPRESSIONS,
    /** Those of the registers give the value, not its address. */
    DIALECT_VAL_EXPRESSION,
    /** Each of these adds terms to the CFA's expression. See cfi_operators.c. */
    DIALECT_OP_CONST,
    DIALECT_OP_ADDR,
    DIALECT_OP_BREG,
    DIALECT_OP_STACK,
    DIALECT_OP_PICK,
    DIALECT_OP_ROT,
    DIALECT_OP_ARITHMETIC,
    DIALECT_OP_ABS,
    DIALECT_OP_DIV,
    DIALECT_OP_MOD,
    DIALECT_OP_LOGIC,
    DIALECT_OP_SHIFT,
    DIALECT_OP_SHRA,
    DIALECT_OP_COMPARE,
    DIALECT_OP_BRANCH,
    /** This one adds them to those of the saved registers. */
    DIALECT_OP_DEREF_SIZE,

    // What the CIE says of the instructions.
    DIALECT_CODE_FACTOR_1,
    DIALECT_CODE_FACTOR_2,
    DIALECT_DATA_FACTOR_MINUS_4,
    DIALECT_DATA_FACTOR_MINUS_1,
    DIALECT_DATA_FACTOR_8,
    /** It has no instructions, so each FDE states the rules of the entry. */
    DIALECT_BARE_CIE,

    // The form of the entries.
    /** Numbers are padded to as many as ten bytes. */
    DIALECT_LONG_LEB128,
    DIALECT_VERSION_3,
    DIALECT_VERSION_4,
    DIALECT_DEBUG_FRAME,
    DIALECT_LENGTH_64,
    /** Its pointer is indirect and has four bytes; or eight, as has the LSDA's; or it is direct. */
    DIALECT_PERSONALITY,
    DIALECT_WIDE_PERSONALITY,
    DIALECT_DIRECT_PERSONALITY,
    DIALECT_LSDA,
    /** "zRLP" in place of "zPLR". */
    DIALECT_REORDERED,
    DIALECT_NO_AUGMENTATION,
    /** How code addresses are encoded. The unsigned ones are absolute, and the signed relative. */
    DIALECT_ABSPTR,
    DIALECT_UDATA4,
    DIALECT_UDATA8,
    DIALECT_ULEB128,
    DIALECT_SDATA2,
    DIALECT_SDATA8,
    DIALECT_SLEB128,

    // The module's index.
    DIALECT_NO_INDEX,
    /** .eh_frame_hdr has no table. */
    DIALECT_EMPTY_INDEX,
    /** Its fields have eight bytes. */
    DIALECT_WIDE_INDEX,
    DIALECT_WORD_COUNT,
};

_Static_assert(DIALECT_WORD_COUNT < 64, "a dialect is one word of bits");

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
