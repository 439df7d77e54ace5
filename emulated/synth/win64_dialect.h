/* The forms that a Windows x64 function and its unwind data can take. README.md explains each. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** A dialect is a set of these, with a bit for each. The empty one is much as clang writes. */
enum win64_word {
    // The unwind data alone.
    WIN64_WORD_LARGE_CODES,
    WIN64_WORD_FAR_CODES,
    WIN64_WORD_FILLED_PADDING,
    WIN64_WORD_EXCEPTION_HANDLER,
    WIN64_WORD_TERMINATION_HANDLER,
    WIN64_WORD_SHARED_INFO,

    // The prolog.
    WIN64_WORD_LONG_PROLOG,
    WIN64_WORD_REX_PUSH,
    WIN64_WORD_PUSHED_FLAGS,
    WIN64_WORD_PUSH_RAX,
    WIN64_WORD_HOME_SAVES,
    WIN64_WORD_EARLY_FRAME,

    // The body.
    WIN64_WORD_CHAINED_BODY,
    WIN64_WORD_DEEP_CHAIN,
    WIN64_WORD_INDIRECT_ENTRY,
    WIN64_WORD_FALSE_EPILOGS,
    WIN64_WORD_MEMORY_SWITCH,
    WIN64_WORD_RESTART,

    // The epilog.
    WIN64_WORD_EARLY_EPILOG,
    WIN64_WORD_REUSED_SLOT,
    WIN64_WORD_WIDE_RELEASE,
    WIN64_WORD_ADD_RELEASE,
    WIN64_WORD_MOV_RELEASE,
    WIN64_WORD_SUB_RELEASE,
    WIN64_WORD_REX_POPS,
    WIN64_WORD_BND,
    WIN64_WORD_REP_RET,
    WIN64_WORD_RET_IMM,
    WIN64_WORD_SHORT_JUMP,
    WIN64_WORD_REGISTER_JUMP,
    WIN64_WORD_IMPORT_JUMP,
    WIN64_WORD_BARE_IMPORT_JUMP,
    WIN64_WORD_MEMORY_JUMP,
    WIN64_WORD_BARE_MEMORY_JUMP,
    WIN64_WORD_COUNT,
};

#define WIN64_DIALECT(word) (UINT64_C(1) << WIN64_WORD_##word)
#define WIN64_DIALECT_RANGE(first, last) (2 * WIN64_DIALECT(last) - WIN64_DIALECT(first))
#define WIN64_RETURNS WIN64_DIALECT_RANGE(REP_RET, RET_IMM)
#define WIN64_TAIL_JUMPS WIN64_DIALECT_RANGE(SHORT_JUMP, BARE_MEMORY_JUMP)

/** NULL for the index after the last. */
const char *win64_dialect_word(size_t index);
/** The words that cannot be chosen together with this one. */
uint64_t win64_dialect_rivals(enum win64_word word);
/** Whether none of MSVC, clang and gcc writes some word of it. */
bool win64_dialect_is_rare(uint64_t dialect);
