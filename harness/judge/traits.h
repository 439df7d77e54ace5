/* What sets a failing step apart from an ordinary one. Findings are grouped by these. */
#pragma once

#include "harness/judge/diagnose.h"

enum trait {
    TRAIT_INNERMOST,
    TRAIT_PROLOGUE,
    TRAIT_EPILOGUE,
    TRAIT_LAST_CALL,
    TRAIT_INTERRUPTED,
    TRAIT_TRAMPOLINE,
    TRAIT_OUTERMOST,
    TRAIT_NO_TABLE,
    TRAIT_BAD_TABLE,
    TRAIT_DEBUG_FRAME,
    TRAIT_WIN64,
    TRAIT_CFA_FROM_FP,
    TRAIT_CFA_FROM_OTHER,
    TRAIT_CFA_EXPRESSION,
    TRAIT_LINK_REGISTER,
    TRAIT_REGISTER_RULE,
    TRAIT_VALUE_RULE,
    TRAIT_EXPRESSION_RULE,
    TRAIT_SIGNED,
    /* Only where the tables are to blame: every module has such code, from one source. */
    TRAIT_START_UP,
    TRAIT_LINKER_STUB,
    TRAIT_COUNT,
};

/** Each is one word. Some are also tags, with the same meaning. */
extern const char *const trait_names[TRAIT_COUNT];

/** Has bit N for trait N. */
uint32_t traits_of_step(const struct judge_input *input, const struct cause *cause);

/** Adds, as words, the tags of the step's function, or else the kind of its generated code. */
void add_function_traits(struct text *words, const struct judge_input *input,
                         const struct cause *cause);
