/* The words that verdicts, scenarios and reports share. Their spellings are a public interface. */
#pragma once

#include "support/printable.h"
#include "support/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/** From best to worst. */
enum verdict {
    VERDICT_EXACT,
    VERDICT_GAVE_UP,
    VERDICT_CUT_SHORT,
    VERDICT_WRONG,
    VERDICT_CRASH,
    VERDICT_HANG,
    VERDICT_COUNT,
};

/** What a scenario expects at every stop. */
enum level {
    LEVEL_EXACT,
    LEVEL_FULL,
    LEVEL_HONEST,
    LEVEL_SAFE,
    LEVEL_COUNT,
};

enum diagnosis {
    DIAGNOSIS_CALLER_SKIPPED,
    DIAGNOSIS_FRAME_REPEATED,
    DIAGNOSIS_FRAME_INVENTED,
    /** Reports put the distance in place of N. */
    DIAGNOSIS_PC_OFF,
    DIAGNOSIS_SIGNATURE_BITS,
    DIAGNOSIS_STACK_BIAS,
    DIAGNOSIS_STALE_SLOT,
    DIAGNOSIS_WRONG_SP,
    DIAGNOSIS_WRONG_REGISTER,
    DIAGNOSIS_REGISTER_LOST,
    DIAGNOSIS_STOPPED_EARLY,
    DIAGNOSIS_LOOP,
    DIAGNOSIS_ROOT_MISSING,
    DIAGNOSIS_PAST_ROOT,
    DIAGNOSIS_WILD_READ,
    DIAGNOSIS_DIED,
    DIAGNOSIS_RUNAWAY,
    DIAGNOSIS_LOGICAL_MISSING,
    DIAGNOSIS_LOGICAL_INVENTED,
    DIAGNOSIS_WRONG_METHOD,
    DIAGNOSIS_WRONG_KIND,
    DIAGNOSIS_WRONG_BCI,
    DIAGNOSIS_WRONG_LOCAL,
    DIAGNOSIS_IDENTITY_CHANGED,
    DIAGNOSIS_IDENTITY_SHARED,
    DIAGNOSIS_WRONG_COUNT,
    DIAGNOSIS_WRONG_SLOT,
    DIAGNOSIS_SLOT_MISSING,
    DIAGNOSIS_COUNT,
};

enum blame {
    BLAME_UNWINDER,
    BLAME_METADATA,
    BLAME_MISSING,
    BLAME_COUNT,
};

/** Code that is not the user's, and that toolchains leave without tables. */
enum toolchain_part {
    TOOLCHAIN_START_UP,
    TOOLCHAIN_STUBS,
    TOOLCHAIN_VDSO,
    TOOLCHAIN_C_LIBRARY,
    TOOLCHAIN_PART_COUNT,
};

/* Each is indexed by its enum and ends in NULL. */
extern const char *const verdict_names[VERDICT_COUNT + 1];
extern const char *const level_names[LEVEL_COUNT + 1];
extern const char *const diagnosis_names[DIAGNOSIS_COUNT + 1];
extern const char *const blame_names[BLAME_COUNT + 1];
/** Whose fault it is, to follow "blame: " in a text for people. */
extern const char *const blame_phrases[BLAME_COUNT + 1];
extern const char *const toolchain_part_names[TOOLCHAIN_PART_COUNT + 1];

/** The diagnosis as reports spell it. */
struct name_text diagnosis_text(enum diagnosis diagnosis, uint64_t distance);

/** A function with no symbol is named by this and its start in hex. */
#define UNNAMED_PREFIX "sub_"

static inline bool is_unnamed(const char *function)
{
    return starts_with(function, UNNAMED_PREFIX);
}
