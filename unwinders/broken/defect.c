#include "broken/defect.h"

bool pass_on(struct cfi_walk *walk, struct truestack_frame *frame)
{
    return walk->host->report(walk->host, frame);
}

enum cfi_lookup find_row_to_alter(struct cfi_walk *walk, const struct cfi_row **row,
                                  struct cfi_row **copy)
{
    static struct cfi_row altered;
    enum cfi_lookup lookup = cfi_walk_row(walk, unwind_lookup_pc(walk->frame), row);
    if (lookup == CFI_FOUND) {
        altered = **row;
        *row = *copy = &altered;
    }
    return lookup;
}
