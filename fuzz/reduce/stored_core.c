#include "fuzz/reduce/stored_core.h"

#include "harness/built_in/unwinder_find.h"
#include "harness/capture/keep.h"

/** Where only other unwinders vouch for a frame, a corrected walk may need their bytes. */
static bool reference_finds_all(const struct capture *capture)
{
    static const char trusted[] = "(trusting " REFERENCE_UNWINDER ")";
    const struct capture_frame *last = &capture->frames[capture->frame_count - 1];
    return last->stated_by
               ? strstr(last->stated_by, trusted) != NULL
               : last->agreed_count == 0 || strcmp(last->agreed_by->text, REFERENCE_UNWINDER) == 0;
}

bool trim_core(struct candidate *candidate, const struct settings *settings)
{
    const struct capture *whole = candidate->scenario.core;
    if (!whole)
        return false;
    struct unwinder pair[] = {settings->unwinders.items[0], {0}};
    struct settings both = *settings;
    both.unwinders.items = pair;
    both.unwinders.count = COUNT_OF(pair);
    struct capture *kept = arena_allocate(candidate->arena, 1, sizeof *kept);
    struct error ignored;
    if (!unwinder_find(&pair[1], candidate->arena, REFERENCE_UNWINDER, &ignored) ||
        !unwinder_describe(&pair[1], &ignored) ||
        !capture_keep_needs(kept, candidate->arena, &candidate->scenario, &both,
                            reference_finds_all(whole) ? NULL : whole, &ignored))
        return false;
    candidate->scenario.core = kept;
    return true;
}
