/* Defects in a list of methods alone. Each edits the list that `hotspot:methods` gives. */
#include "broken/family.h"
#include "hotspot/methods_alone.h"
#include "hotspot/walker.h"

enum defect {
    DROPS_TOP,
    SKIPS_CALLER,
    REPEATS_TOP,
    INVENTS_CALLER,
    MISNAMES_CALLER,
    GUESSES_CALLER,
    NEXT_BCI,
    ALL_INTERPRETED,
    STOPS_AT_TWO,
    MISCOUNTS,
    PAST_ROOT,
};

enum {
    DEPTH_LIMIT = 2,
    INVOKE_SIZE = 3,
};

static const struct truestack_logical_frame stranger = {
    .size = sizeof stranger, .method = "unknown_Java", .bci = TRUESTACK_NO_BCI};

static struct {
    enum defect defect;
    bool (*report)(struct truestack_walk *walk, const struct truestack_logical_frame *frame);
    /** How many methods the reference has given in this walk. */
    size_t count;
} editor;

static bool edit(struct truestack_walk *walk, const struct truestack_logical_frame *given)
{
    struct truestack_logical_frame frame = *given;
    size_t place = editor.count++;
    switch (editor.defect) {
    case DROPS_TOP:
        return place == 0 || editor.report(walk, given);
    case SKIPS_CALLER:
        return place == 1 || editor.report(walk, given);
    case REPEATS_TOP:
        return editor.report(walk, given) && (place > 0 || editor.report(walk, given));
    case INVENTS_CALLER:
        return (place != 1 || editor.report(walk, &stranger)) && editor.report(walk, given);
    case MISNAMES_CALLER:
    case GUESSES_CALLER:
        frame = place == 1 ? stranger : frame;
        frame.flags |= place == 1 && editor.defect == GUESSES_CALLER ? TRUESTACK_FRAME_GUESS : 0;
        break;
    case NEXT_BCI:
        frame.bci += place > 0 && frame.bci != TRUESTACK_NO_BCI ? INVOKE_SIZE : 0;
        break;
    case ALL_INTERPRETED:
        frame.kind = TRUESTACK_INTERPRETED;
        frame.compiler = NULL;
        break;
    case STOPS_AT_TWO:
    case MISCOUNTS:
        return place >= DEPTH_LIMIT || editor.report(walk, given);
    case PAST_ROOT:
        break;
    }
    return editor.report(walk, &frame);
}

static enum truestack_ending walk_and_edit(void *state, struct truestack_walk *walk)
{
    editor.report = walk->report_logical;
    editor.count = 0;
    walk->report_logical = edit;
    enum truestack_ending ending = hs_methods_alone().walk(state, walk);
    walk->report_logical = editor.report;
    if (editor.defect == PAST_ROOT)
        walk->report_logical(walk, &stranger);
    return editor.defect == MISCOUNTS && editor.count > DEPTH_LIMIT
               ? walk->leave_out(walk, editor.count)
               : ending;
}

static const char *open_defect(const struct truestack_target *target, int number, void **state)
{
    editor.defect = (enum defect)number;
    return hs_methods_alone().open(target, "", state);
}

static void declare(int number, struct truestack_unwinder *unwinder)
{
    (void)number;
    unwinder->reports = hs_methods_alone().reports;
    unwinder->walk = walk_and_edit;
}

static const struct family_defect defects[] = {
    {"methods-drops-top", "leaves out the running method", DROPS_TOP},
    {"methods-skips-caller", "leaves out the second method", SKIPS_CALLER},
    {"methods-repeats-top", "gives the running method twice", REPEATS_TOP},
    {"methods-invents-caller", "puts a method that is not there second", INVENTS_CALLER},
    {"methods-misnames-caller", "gives the second method another name", MISNAMES_CALLER},
    {"methods-guesses-caller", "does the same, and marks it as a guess", GUESSES_CALLER},
    {"methods-next-bci", "gives callers the bci after their call", NEXT_BCI},
    {"methods-all-interpreted", "says that every method is interpreted", ALL_INTERPRETED},
    {"methods-stops-at-two", "gives two methods, and says that those are all", STOPS_AT_TWO},
    {"methods-miscounts", "gives two methods, and counts them among those left out", MISCOUNTS},
    {"methods-past-root", "adds a method after the outermost", PAST_ROOT},
    {0},
};

const struct family methods_family = {&hs_unwinder, open_defect, defects, declare};
