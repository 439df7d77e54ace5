#include "emulated/synth/dialect.h"

#include "support/alloc.h"

static const char *const names[DIALECT_WORD_COUNT + 1] = {
    [DIALECT_ADVANCE_LOC1] = "advance_loc1",
    [DIALECT_ADVANCE_LOC2] = "advance_loc2",
    [DIALECT_ADVANCE_LOC4] = "advance_loc4",
    [DIALECT_SET_LOC] = "set_loc",
    [DIALECT_EARLY_START] = "early_start",
    [DIALECT_WHOLE_CFA] = "whole_cfa",
    [DIALECT_EXTENDED] = "extended",
    [DIALECT_SIGNED] = "signed",
    [DIALECT_NEGATIVE_OFFSET] = "negative_offset",
    [DIALECT_RESTORE] = "restore",
    [DIALECT_SAME_VALUE] = "same_value",
    [DIALECT_RESTORE_TO_CIE] = "restore_to_cie",
    [DIALECT_OWN_REGISTER] = "own_register",
    [DIALECT_VAL_OFFSET] = "val_offset",
    [DIALECT_NOP] = "nop",
    [DIALECT_ARGS_SIZE] = "args_size",
    [DIALECT_REMEMBER_STATE] = "remember_state",
    [DIALECT_NESTED_STATES] = "nested_states",
    [DIALECT_EXPRESSIONS] = "expressions",
    [DIALECT_VAL_EXPRESSION] = "val_expression",
    [DIALECT_OP_CONST] = "op_const",
    [DIALECT_OP_ADDR] = "op_addr",
    [DIALECT_OP_BREG] = "op_breg",
    [DIALECT_OP_STACK] = "op_stack",
    [DIALECT_OP_ARITHMETIC] = "op_arithmetic",
    [DIALECT_OP_ABS] = "op_abs",
    [DIALECT_OP_DIV] = "op_div",
    [DIALECT_OP_MOD] = "op_mod",
    [DIALECT_OP_LOGIC] = "op_logic",
    [DIALECT_OP_SHIFT] = "op_shift",
    [DIALECT_OP_SHRA] = "op_shra",
    [DIALECT_OP_COMPARE] = "op_compare",
    [DIALECT_OP_BRANCH] = "op_branch",
    [DIALECT_OP_DEREF_SIZE] = "op_deref_size",
    [DIALECT_CODE_FACTOR_1] = "code_factor_1",
    [DIALECT_CODE_FACTOR_2] = "code_factor_2",
    [DIALECT_DATA_FACTOR_MINUS_4] = "data_factor_minus_4",
    [DIALECT_DATA_FACTOR_MINUS_1] = "data_factor_minus_1",
    [DIALECT_DATA_FACTOR_8] = "data_factor_8",
    [DIALECT_BARE_CIE] = "bare_cie",
    [DIALECT_LONG_LEB128] = "long_leb128",
    [DIALECT_EMPTY_FDES] = "empty_fdes",
    [DIALECT_VERSION_3] = "version_3",
    [DIALECT_VERSION_4] = "version_4",
    [DIALECT_DEBUG_FRAME] = "debug_frame",
    [DIALECT_DISCARDED_FDES] = "discarded_fdes",
    [DIALECT_LENGTH_64] = "length_64",
    [DIALECT_PERSONALITY] = "personality",
    [DIALECT_WIDE_PERSONALITY] = "wide_personality",
    [DIALECT_ALIGNED_PERSONALITY] = "aligned_personality",
    [DIALECT_DIRECT_PERSONALITY] = "direct_personality",
    [DIALECT_LSDA] = "lsda",
    [DIALECT_REORDERED] = "reordered",
    [DIALECT_NO_AUGMENTATION] = "no_augmentation",
    [DIALECT_ABSPTR] = "absptr",
    [DIALECT_UDATA4] = "udata4",
    [DIALECT_UDATA8] = "udata8",
    [DIALECT_ULEB128] = "uleb128",
    [DIALECT_SDATA2] = "sdata2",
    [DIALECT_SDATA8] = "sdata8",
    [DIALECT_SLEB128] = "sleb128",
    [DIALECT_NO_INDEX] = "no_index",
    [DIALECT_EMPTY_INDEX] = "empty_index",
    [DIALECT_WIDE_INDEX] = "wide_index",
};

/** A dialect has at most one word of each. */
static const uint64_t choices[] = {
    DIALECT_RANGE(ADVANCE_LOC1, SET_LOC),
    DIALECT_RANGE(EXTENDED, NEGATIVE_OFFSET),
    DIALECT_RANGE(RESTORE, OWN_REGISTER),
    DIALECT_RANGE(CODE_FACTOR_1, CODE_FACTOR_2),
    DIALECT_RANGE(DATA_FACTOR_MINUS_4, DATA_FACTOR_8),
    DIALECT_RANGE(VERSION_3, VERSION_4),
    DIALECT_RANGE(PERSONALITY, DIRECT_PERSONALITY),
    DIALECT_RANGE(NO_AUGMENTATION, SLEB128),
    DIALECT_INDEXES,
};

static const struct {
    uint64_t any_of;
    uint64_t implied;
} implications[] = {
    {DIALECT(NESTED_STATES), DIALECT(REMEMBER_STATE)},
    {DIALECT_RANGE(VAL_EXPRESSION, OP_DEREF_SIZE), DIALECT(EXPRESSIONS)},
    // The LSB has no version 4. It has long lengths, but tools disagree on the field after one.
    {DIALECT(VERSION_4) | DIALECT(LENGTH_64), DIALECT(DEBUG_FRAME)},
    // Linkers take such entries out of .eh_frame.
    {DIALECT(DISCARDED_FDES), DIALECT(DEBUG_FRAME)},
};

/** What gcc, clang, their assemblers or a linker write for some program or option. */
static const uint64_t usual =
    DIALECT_RANGE(ADVANCE_LOC1, ADVANCE_LOC4) | DIALECT_RANGE(WHOLE_CFA, SIGNED) |
    DIALECT_RANGE(RESTORE, SAME_VALUE) | DIALECT_RANGE(NOP, EXPRESSIONS) | DIALECT(CODE_FACTOR_1) |
    DIALECT(DATA_FACTOR_MINUS_4) | DIALECT_RANGE(EMPTY_FDES, WIDE_PERSONALITY) |
    DIALECT_RANGE(DIRECT_PERSONALITY, LSDA) | DIALECT(UDATA4) | DIALECT(SDATA8) |
    DIALECT_RANGE(NO_INDEX, EMPTY_INDEX);

const char *dialect_word(size_t index)
{
    return names[index];
}

const char *function_dialect_word(size_t index)
{
    return DIALECT_INDEXES >> index & 1 ? NULL : names[index];
}

uint64_t dialect_rivals(enum dialect_word word)
{
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i] >> word & 1)
            return choices[i] & ~(UINT64_C(1) << word);
    return 0;
}

uint64_t dialect_implied(uint64_t dialect)
{
    uint64_t implied = 0;
    for (size_t i = 0; i < COUNT_OF(implications); i++)
        if (dialect & implications[i].any_of)
            implied |= implications[i].implied;
    return implied;
}

/** Chooses the factors that other words need, where the user has left them open. */
static uint64_t with_factors(const struct arch *arch, uint64_t dialect)
{
    const uint64_t data_factors = DIALECT_RANGE(DATA_FACTOR_MINUS_4, DATA_FACTOR_8);
    if (dialect & DIALECT(EARLY_START) && !(dialect & DIALECT(CODE_FACTOR_2)))
        dialect |= DIALECT(CODE_FACTOR_1); // It keeps the gap small.
    if (dialect & DIALECT(VAL_OFFSET) && arch->stack_bias)
        return (dialect & ~data_factors) | DIALECT(DATA_FACTOR_MINUS_1);
    if (dialect & DIALECT(NEGATIVE_OFFSET) && !(dialect & data_factors))
        dialect |= DIALECT(DATA_FACTOR_8);
    return dialect;
}

uint64_t dialect_combine(const struct arch *arch, uint64_t of_module, uint64_t of_function)
{
    uint64_t dialect = of_module | of_function;
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (of_function & choices[i])
            dialect &= of_function | ~choices[i];
    return with_factors(arch, dialect | dialect_implied(dialect));
}

bool dialect_is_rare(uint64_t dialect)
{
    return dialect & ~usual;
}
