#include "emulated/synth/win64_dialect.h"

#include "support/alloc.h"

static const char *const names[WIN64_WORD_COUNT + 1] = {
    [WIN64_WORD_LARGE_CODES] = "large_codes",
    [WIN64_WORD_FAR_CODES] = "far_codes",
    [WIN64_WORD_FILLED_PADDING] = "filled_padding",
    [WIN64_WORD_EXCEPTION_HANDLER] = "exception_handler",
    [WIN64_WORD_TERMINATION_HANDLER] = "termination_handler",
    [WIN64_WORD_SHARED_INFO] = "shared_info",
    [WIN64_WORD_LONG_PROLOG] = "long_prolog",
    [WIN64_WORD_REX_PUSH] = "rex_push",
    [WIN64_WORD_PUSHED_FLAGS] = "pushed_flags",
    [WIN64_WORD_PUSH_RAX] = "push_rax",
    [WIN64_WORD_HOME_SAVES] = "home_saves",
    [WIN64_WORD_EARLY_FRAME] = "early_frame",
    [WIN64_WORD_CHAINED_BODY] = "chained_body",
    [WIN64_WORD_DEEP_CHAIN] = "deep_chain",
    [WIN64_WORD_INDIRECT_ENTRY] = "indirect_entry",
    [WIN64_WORD_FALSE_EPILOGS] = "false_epilogs",
    [WIN64_WORD_MEMORY_SWITCH] = "memory_switch",
    [WIN64_WORD_RESTART] = "restart",
    [WIN64_WORD_EARLY_EPILOG] = "early_epilog",
    [WIN64_WORD_REUSED_SLOT] = "reused_slot",
    [WIN64_WORD_WIDE_RELEASE] = "wide_release",
    [WIN64_WORD_ADD_RELEASE] = "add_release",
    [WIN64_WORD_MOV_RELEASE] = "mov_release",
    [WIN64_WORD_SUB_RELEASE] = "sub_release",
    [WIN64_WORD_REX_POPS] = "rex_pops",
    [WIN64_WORD_BND] = "bnd",
    [WIN64_WORD_REP_RET] = "rep_ret",
    [WIN64_WORD_RET_IMM] = "ret_imm",
    [WIN64_WORD_SHORT_JUMP] = "short_jump",
    [WIN64_WORD_REGISTER_JUMP] = "register_jump",
    [WIN64_WORD_IMPORT_JUMP] = "import_jump",
    [WIN64_WORD_BARE_IMPORT_JUMP] = "bare_import_jump",
    [WIN64_WORD_MEMORY_JUMP] = "memory_jump",
    [WIN64_WORD_BARE_MEMORY_JUMP] = "bare_memory_jump",
};

/** A dialect has at most one word of each. */
static const uint64_t choices[] = {
    WIN64_DIALECT_RANGE(LARGE_CODES, FAR_CODES),
    WIN64_DIALECT_RANGE(CHAINED_BODY, INDIRECT_ENTRY),
    WIN64_DIALECT_RANGE(WIDE_RELEASE, SUB_RELEASE),
    WIN64_DIALECT_RANGE(BND, REP_RET),
    WIN64_RETURNS,
    WIN64_TAIL_JUMPS,
};

static const uint64_t rare =
    WIN64_DIALECT_RANGE(LARGE_CODES, FILLED_PADDING) | WIN64_DIALECT(PUSHED_FLAGS) |
    WIN64_DIALECT_RANGE(DEEP_CHAIN, INDIRECT_ENTRY) | WIN64_DIALECT(MEMORY_SWITCH) |
    WIN64_DIALECT_RANGE(REUSED_SLOT, WIDE_RELEASE) | WIN64_DIALECT(REX_POPS) |
    WIN64_DIALECT(BARE_MEMORY_JUMP);

const char *win64_dialect_word(size_t index)
{
    return names[index];
}

uint64_t win64_dialect_rivals(enum win64_word word)
{
    uint64_t rivals = 0;
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i] >> word & 1)
            rivals |= choices[i];
    return rivals & ~(UINT64_C(1) << word);
}

bool win64_dialect_is_rare(uint64_t dialect)
{
    return dialect & rare;
}
