/* Defects in describing a frame's slots. Each edits what `hotspot:slots` gives. */
#include "hotspot/slots.h"
#include "broken/family.h"
#include "hotspot/walker.h"

#include <string.h>

enum defect {
    LOCALS_UPWARD,
    OMITS_BCP,
    INVENTS_OPERAND,
    KEEPS_BIAS,
    SWAPS_RICOCHET_REGISTERS,
};

static struct {
    enum defect defect;
    bool (*report)(struct truestack_walk *walk, const struct truestack_slot *slot);
    uint64_t first_local;
} editor;

static bool edit(struct truestack_walk *walk, const struct truestack_slot *given)
{
    struct truestack_slot slot = *given;
    bool is_first_local = strcmp(slot.label, "local 0") == 0;
    editor.first_local = is_first_local ? slot.address : editor.first_local;
    switch (editor.defect) {
    case LOCALS_UPWARD:
        if (starts_with(slot.label, "local "))
            slot.address = editor.first_local + (editor.first_local - slot.address);
        break;
    case OMITS_BCP:
        return strcmp(slot.label, "interpreter_frame_bcp") == 0 || editor.report(walk, given);
    case INVENTS_OPERAND:
        slot.label = "stack 99";
        return editor.report(walk, given) && (!is_first_local || editor.report(walk, &slot));
    case KEEPS_BIAS:
        slot.address -= starts_with(slot.label, "register ") ? walk->target->stack_bias : 0;
        break;
    case SWAPS_RICOCHET_REGISTERS:
        slot.label = strcmp(slot.label, "saved_target reg") == 0        ? "saved_args_layout reg"
                     : strcmp(slot.label, "saved_args_layout reg") == 0 ? "saved_target reg"
                                                                        : slot.label;
        break;
    }
    return editor.report(walk, &slot);
}

static enum truestack_ending walk_and_edit(void *state, struct truestack_walk *walk)
{
    editor.report = walk->report_slot;
    walk->report_slot = edit;
    enum truestack_ending ending = hs_with_slots().walk(state, walk);
    walk->report_slot = editor.report;
    return ending;
}

static const char *open_defect(const struct truestack_target *target, int number, void **state)
{
    editor.defect = (enum defect)number;
    return hs_with_slots().open(target, "", state);
}

static void declare(int number, struct truestack_unwinder *unwinder)
{
    unwinder->reports = hs_with_slots().reports;
    unwinder->walk = walk_and_edit;
    if (number == OMITS_BCP)
        unwinder->arches = "x86_64 aarch64";
    else if (number >= KEEPS_BIAS)
        unwinder->arches = "sparcv9";
}

static const struct family_defect defects[] = {
    {"slots-locals-upward", "counts an interpreter frame's locals up from the first",
     LOCALS_UPWARD},
    {"slots-no-bcp", "does not describe the bytecode pointer's slot", OMITS_BCP},
    {"slots-invents-operand", "describes an operand that no frame has", INVENTS_OPERAND},
    {"slots-no-bias", "takes the sp register for the address of the save area", KEEPS_BIAS},
    {"slots-ricochet-registers", "swaps two of a ricochet frame's registers",
     SWAPS_RICOCHET_REGISTERS},
    {0},
};

const struct family slots_family = {&hs_unwinder, open_defect, defects, declare};
