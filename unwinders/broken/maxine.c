/* Defects in walking Maxine's frames. The first seven are in its Inspector's walker. */
#include "broken/family.h"
#include "managed/walker.h"
#include "maxine/walker.h"

static uint64_t limit_for(enum maxine_defect defect)
{
    switch (defect) {
    case MAXINE_OMITS_MARKER:
        return 0;
    case MAXINE_COUNTS_NONE:
        return 1;
    case MAXINE_COUNTS_LAST_KEPT:
    case MAXINE_MARKS_FULL_STACK:
        return 2;
    default:
        return MANAGED_NO_LIMIT;
    }
}

static const char *open_defect(const struct truestack_target *target, int number, void **state)
{
    enum maxine_defect defect = (enum maxine_defect)number;
    return maxine_walker_open(target, defect, limit_for(defect), state);
}

static const struct family_defect defects[] = {
    {"maxine-omits-one-more", "keeps two frames, and counts the second among those left out",
     MAXINE_COUNTS_LAST_KEPT},
    {"maxine-omits-none", "keeps one frame, and says that it left out none", MAXINE_COUNTS_NONE},
    {"maxine-marks-full-stack", "keeps two frames, and calls a stack of just two truncated",
     MAXINE_MARKS_FULL_STACK},
    {"maxine-no-marker", "keeps no frames, and does not say that it left any out",
     MAXINE_OMITS_MARKER},
    {"maxine-ignores-lr", "reads a return address from the stack while it is in the link register",
     MAXINE_IGNORES_LINK_REGISTER},
    {"maxine-identity-is-sp", "identifies a frame by its sp, which its prologue moves",
     MAXINE_IDENTIFIES_BY_SP},
    {"maxine-orders-anchors", "passes over an anchor that is below the sp, as on another stack",
     MAXINE_ORDERS_ANCHORS},
    {"maxine-size-in-epilogue", "applies a frame's size at its return instruction",
     MAXINE_SIZES_EPILOGUE},
    {"maxine-adapter-fp", "does not restore the frame pointer that an adapter saved",
     MAXINE_KEEPS_ADAPTER_FP},
    {"maxine-pops-arguments", "gives a baseline method's caller the sp that the return will leave",
     MAXINE_POPS_ARGUMENTS},
    {0},
};

static void declare(int number, struct truestack_unwinder *unwinder)
{
    if (number == MAXINE_IGNORES_LINK_REGISTER)
        unwinder->arches = "aarch64";
}

const struct family maxine_family = {&maxine_unwinder, open_defect, defects, declare};
