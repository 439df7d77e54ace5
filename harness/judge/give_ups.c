#include "harness/judge/give_ups.h"

#include "support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void give_ups_add(struct give_ups *give_ups, const char *reason, uint64_t walks)
{
    size_t i = 0;
    while (i < give_ups->count && i + 1 < GIVE_UP_REASON_LIMIT &&
           strncmp(give_ups->items[i].reason, reason, GIVE_UP_REASON_SIZE - 1) != 0)
        i++;
    struct give_up *item = &give_ups->items[i];
    if (i == give_ups->count) {
        snprintf(item->reason, sizeof item->reason, "%s",
                 i + 1 < GIVE_UP_REASON_LIMIT ? reason : "other reasons");
        give_ups->count++;
    }
    item->walks += walks;
}

void give_ups_add_walk(struct give_ups *give_ups, const struct answer *answer)
{
    const char *given = answer->ending != TRUESTACK_GAVE_UP ? "a guess, or something left unknown"
                        : answer->has_left_out              ? "its limit of frames"
                        : answer->reason[0]                 ? answer->reason
                                                            : "no reason given";
    char reason[GIVE_UP_REASON_SIZE];
    size_t length = 0;
    while (*given && length + 1 < sizeof reason) {
        bool is_number = starts_with(given, "0x");
        reason[length++] = (char)(is_number ? 'N' : (uint8_t)*given < ' ' ? ' ' : *given);
        given += is_number ? strlen("0x") + strspn(given + 2, "0123456789abcdefABCDEF") : 1;
    }
    reason[length] = '\0';
    give_ups_add(give_ups, reason, 1);
}

static int by_walks(const void *left, const void *right)
{
    const struct give_up *a = left;
    const struct give_up *b = right;
    return a->walks != b->walks ? (a->walks < b->walks) - (a->walks > b->walks)
                                : strcmp(a->reason, b->reason);
}

void give_ups_sort(struct give_ups *give_ups)
{
    qsort(give_ups->items, give_ups->count, sizeof *give_ups->items, by_walks);
}
