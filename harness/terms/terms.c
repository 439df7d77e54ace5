#include "harness/terms/terms.h"

#include <stdio.h>

const char *const verdict_names[VERDICT_COUNT + 1] = {
    [VERDICT_EXACT] = "exact", [VERDICT_GAVE_UP] = "gave_up", [VERDICT_CUT_SHORT] = "cut_short",
    [VERDICT_WRONG] = "wrong", [VERDICT_CRASH] = "crash",     [VERDICT_HANG] = "hang",
};

const char *const level_names[LEVEL_COUNT + 1] = {
    [LEVEL_EXACT] = "exact",
    [LEVEL_FULL] = "full",
    [LEVEL_HONEST] = "honest",
    [LEVEL_SAFE] = "safe",
};

const char *const diagnosis_names[DIAGNOSIS_COUNT + 1] = {
    [DIAGNOSIS_CALLER_SKIPPED] = "caller skipped",
    [DIAGNOSIS_FRAME_REPEATED] = "frame repeated",
    [DIAGNOSIS_FRAME_INVENTED] = "frame invented",
    [DIAGNOSIS_PC_OFF] = "pc off by N",
    [DIAGNOSIS_SIGNATURE_BITS] = "signature bits left in",
    [DIAGNOSIS_STACK_BIAS] = "stack bias missing",
    [DIAGNOSIS_STALE_SLOT] = "stale slot",
    [DIAGNOSIS_WRONG_SP] = "wrong sp",
    [DIAGNOSIS_WRONG_REGISTER] = "wrong register",
    [DIAGNOSIS_REGISTER_LOST] = "register lost",
    [DIAGNOSIS_STOPPED_EARLY] = "stopped early",
    [DIAGNOSIS_LOOP] = "loop",
    [DIAGNOSIS_ROOT_MISSING] = "root missing",
    [DIAGNOSIS_PAST_ROOT] = "frames past the root",
    [DIAGNOSIS_WILD_READ] = "wild read",
    [DIAGNOSIS_DIED] = "died",
    [DIAGNOSIS_RUNAWAY] = "runaway",
    [DIAGNOSIS_LOGICAL_MISSING] = "logical frame missing",
    [DIAGNOSIS_LOGICAL_INVENTED] = "logical frame invented",
    [DIAGNOSIS_WRONG_METHOD] = "wrong method",
    [DIAGNOSIS_WRONG_KIND] = "wrong kind",
    [DIAGNOSIS_WRONG_BCI] = "wrong bci",
    [DIAGNOSIS_WRONG_LOCAL] = "wrong local",
    [DIAGNOSIS_IDENTITY_CHANGED] = "identity changed",
    [DIAGNOSIS_IDENTITY_SHARED] = "identity shared",
    [DIAGNOSIS_WRONG_COUNT] = "wrong omitted count",
    [DIAGNOSIS_WRONG_SLOT] = "wrong slot",
    [DIAGNOSIS_SLOT_MISSING] = "slot missing",
};

const char *const blame_names[BLAME_COUNT + 1] = {
    [BLAME_UNWINDER] = "unwinder",
    [BLAME_METADATA] = "metadata",
    [BLAME_MISSING] = "missing",
};

const char *const blame_phrases[BLAME_COUNT + 1] = {
    [BLAME_UNWINDER] = "the unwinder",
    [BLAME_METADATA] = "the program's tables",
    [BLAME_MISSING] = "the program's lack of tables",
};

const char *const toolchain_part_names[TOOLCHAIN_PART_COUNT + 1] = {
    [TOOLCHAIN_START_UP] = "start-up code",
    [TOOLCHAIN_STUBS] = "linker stubs",
    [TOOLCHAIN_VDSO] = "the vDSO",
    [TOOLCHAIN_C_LIBRARY] = "the C library",
};

struct name_text diagnosis_text(enum diagnosis diagnosis, uint64_t distance)
{
    struct name_text name;
    if (diagnosis == DIAGNOSIS_PC_OFF && distance)
        snprintf(name.text, sizeof name.text, "pc off by %lu", distance);
    else
        snprintf(name.text, sizeof name.text, "%s", diagnosis_names[diagnosis]);
    return name;
}
