/* Defects in walking Jikes RVM's frames. The first two are its own stack browser's. */
#include "broken/family.h"
#include "jikes/walker.h"
#include "managed/walker.h"

enum {
    FRAME_LIMIT = 2
};

static const char *open_defect(const struct truestack_target *target, int number, void **state)
{
    return jikes_walker_open(target, (enum jikes_defect)number,
                             number == JIKES_COUNTS_LAST_KEPT ? FRAME_LIMIT : MANAGED_NO_LIMIT,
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
