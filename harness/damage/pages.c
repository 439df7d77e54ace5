#include "harness/damage/pages.h"

/** The variant is how many pages, from the sp's, lie before the one that is hidden, or the cut. */
static void choose_page(struct damage *damage, const struct snapshot *snapshot)
{
    uint64_t page_size = snapshot->arch->page_size;
    uint64_t first = (snapshot_sp(snapshot) + snapshot->arch->stack_bias) & -page_size;
    uint64_t page = first + damage->variant * page_size;
    const struct mapping *stack = memory_find(snapshot->map, first);
    if (damage->exhaustive == EDIT_CUT_EVERYWHERE)
        damage->copy = (struct span){first, page - first};
    else
        damage->unreadable[damage->unreadable_count++] = (struct span){page, page_size};
    // The last walk is the one from which nothing of the stack is hidden.
    damage->next_paged_variant = stack && page < stack->end ? damage->variant + 1 : 0;
    damage->exhaustive = EDIT_NONE;
}

static uint64_t end_of(struct span span, uint64_t limit)
{
    return span.start < limit && span.size < limit - span.start ? span.start + span.size : limit;
}

void damage_widen_to_pages(struct damage *damage, const struct snapshot *snapshot)
{
    uint64_t page_size = snapshot->arch->page_size;
    uint64_t mask = -page_size;
    if (damage->exhaustive != EDIT_NONE)
        choose_page(damage, snapshot);
    for (struct span *span = damage->unreadable;
         span < damage->unreadable + damage->unreadable_count; span++) {
        uint64_t end = (end_of(*span, mask) + page_size - 1) & mask;
        if (span->size)
            *span = (struct span){span->start & mask, end - (span->start & mask)};
        damage->is_widened |= span->size > 0;
    }
    uint64_t start = damage->copy.start & mask;
    damage->copy = (struct span){start, (end_of(damage->copy, mask) & mask) - start};
    damage->is_widened |= damage->is_cut;
    damage->withheld = (struct unwind_set){0};
}
