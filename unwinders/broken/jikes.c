/* Defects in walking Jikes RVM's frames. The first two are its own stack browser's. */
#include "broken/family.h"
#include "jikes/walker.h"

#include <stdlib.h>

enum {
    FRAME_LIMIT = 2
};

enum defect {
    JIKES_IGNORES_INLINED_PARENTS,
    JIKES_ASSERTS_ON_TRAP,
    JIKES_TRUSTS_FIELD,
    JIKES_READS_WIDE_ID,
    JIKES_SHOWS_INVISIBLE,
    JIKES_KEEPS_CHILD_BCI,
    JIKES_TAKES_NEXT_BYTECODE,
    JIKES_READS_FIRST_SLOT,
    JIKES_IDENTIFIES_BY_SP,
    JIKES_COUNTS_LAST_KEPT,
    DEFECT_COUNT,
};

static bool end_at_oldest_frame(const struct jikes_browser *browser,
                                const struct jikes_frame *frame, struct jikes_inlining *inlining)
{
    struct jikes_browser ahead = *browser;
    struct jikes_frame caller = *frame;
    bool ok = jikes_steps.next_inlining(browser, frame, inlining);
    if (jikes_step_up(&ahead, &caller) == STEP_END)
        inlining->parent = -1;
    return ok;
}

static bool keep_child_bci(const struct jikes_browser *browser, const struct jikes_frame *frame,
                           struct jikes_inlining *inlining)
{
    struct jikes_inlining child = *inlining;
    bool ok = jikes_steps.next_inlining(browser, frame, inlining);
    inlining->call_site = child.call_site;
    return ok;
}

static bool assert_on_trap(const struct jikes_browser *browser, const struct jikes_frame *frame)
{
    if (frame->method.type == JIKES_TRAP)
        abort();
    return jikes_steps.report_frame(browser, frame);
}

static bool identify_by_sp(const struct jikes_browser *browser, const struct jikes_frame *frame)
{
    struct jikes_frame changed = *frame;
    changed.link = frame->sp;
    return jikes_steps.report_frame(browser, &changed);
}

static bool trust_field(const struct jikes_browser *browser, int64_t id, struct jikes_frame *frame)
{
    if (frame->method.is_bridge)
        return jikes_steps.place_frame(browser, id, frame);
    frame->fp = browser->field;
    return browser->host->read_word(browser->host, frame->fp, &frame->link);
}

static int64_t take_whole_word(uint64_t word)
{
    return (int64_t)word;
}

static bool hide_nothing(const struct jikes_frame *frame)
{
    (void)frame;
    return false;
}

static bool report_methods_if_any(const struct jikes_browser *browser,
                                  const struct jikes_frame *frame)
{
    return frame->is_invisible || jikes_steps.report_methods(browser, frame);
}

static bool take_next_bytecode(const struct jikes_browser *browser, const struct jikes_frame *frame)
{
    struct jikes_frame changed = *frame;
    changed.is_interrupted |= frame->method.type == JIKES_BASELINE;
    return jikes_steps.report_methods(browser, &changed);
}

static uint64_t take_first_slot(const struct jikes_frame *frame,
                                const struct jikes_variable *variable)
{
    struct jikes_variable narrow = *variable;
    narrow.type = 'I';
    return jikes_steps.local_address(frame, &narrow);
}

static enum truestack_ending count_last_kept(const struct jikes_browser *browser, uint64_t count)
{
    return jikes_steps.finish(browser, count + (count > FRAME_LIMIT));
}

static struct jikes_steps steps_with(enum defect defect)
{
    struct jikes_steps steps = jikes_steps;
    switch (defect) {
    case JIKES_IGNORES_INLINED_PARENTS:
        steps.next_inlining = end_at_oldest_frame;
        break;
    case JIKES_ASSERTS_ON_TRAP:
        steps.report_frame = assert_on_trap;
        break;
    case JIKES_TRUSTS_FIELD:
        steps.place_frame = trust_field;
        break;
    case JIKES_READS_WIDE_ID:
        steps.method_id = take_whole_word;
        break;
    case JIKES_SHOWS_INVISIBLE:
        steps.is_hidden = hide_nothing;
        steps.report_methods = report_methods_if_any;
        break;
    case JIKES_KEEPS_CHILD_BCI:
        steps.next_inlining = keep_child_bci;
        break;
    case JIKES_TAKES_NEXT_BYTECODE:
        steps.report_methods = take_next_bytecode;
        break;
    case JIKES_READS_FIRST_SLOT:
        steps.local_address = take_first_slot;
        break;
    case JIKES_IDENTIFIES_BY_SP:
        steps.report_frame = identify_by_sp;
        break;
    case JIKES_COUNTS_LAST_KEPT:
        steps.finish = count_last_kept;
        break;
    default:
        break;
    }
    return steps;
}

static const char *open_defect(const struct truestack_target *target, int number, void **state)
{
    static struct jikes_steps variants[DEFECT_COUNT];
    enum defect defect = (enum defect)number;
    variants[defect] = steps_with(defect);
    return jikes_walker_open(target, &variants[defect],
                             defect == JIKES_COUNTS_LAST_KEPT ? FRAME_LIMIT : MANAGED_NO_LIMIT,
                             state);
}

static const struct family_defect defects[] = {
    {"jikes-no-more-frames", "ends at the oldest frame, while inlined parents remain in it",
     JIKES_IGNORES_INLINED_PARENTS},
    {"jikes-asserts-on-trap", "aborts at a hardware trap's frame", JIKES_ASSERTS_ON_TRAP},
    {"jikes-trusts-field", "takes the thread's frame pointer for the newest frame's in a prologue",
     JIKES_TRUSTS_FIELD},
    {"jikes-wide-id", "reads 8 bytes of a method id, of which a trap frame has 4",
     JIKES_READS_WIDE_ID},
    {"jikes-shows-invisible", "reports the invisible frames that it says it hides",
     JIKES_SHOWS_INVISIBLE},
    {"jikes-child-bci", "gives an inlining parent its child's bytecode index",
     JIKES_KEEPS_CHILD_BCI},
    {"jikes-next-bytecode", "looks up a return address as if it were an exact pc",
     JIKES_TAKES_NEXT_BYTECODE},
    {"jikes-first-slot", "reads a long or a double from the first of its two slots",
     JIKES_READS_FIRST_SLOT},
    {"jikes-identity-is-sp", "identifies a frame by its sp, which its prologue moves",
     JIKES_IDENTIFIES_BY_SP},
    {"jikes-omits-one-more", "keeps two frames, and counts the second among those left out",
     JIKES_COUNTS_LAST_KEPT},
    {0},
};

const struct family jikes_family = {&jikes_unwinder, open_defect, defects, NULL};
