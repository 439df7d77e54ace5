/* The walks whose verdict is `gave_up`, counted by reason. Nothing here is a pointer. */
#pragma once

#include "harness/host/answer.h"

enum {
    GIVE_UP_REASON_LIMIT = 24,
    GIVE_UP_REASON_SIZE = 88,
};

/** Zero is valid. Reasons are in the order met, and the last takes all that find no room. */
struct give_ups {
    size_t count;
    struct give_up {
        char reason[GIVE_UP_REASON_SIZE];
        uint64_t walks;
    } items[GIVE_UP_REASON_LIMIT];
};

void give_ups_add(struct give_ups *give_ups, const char *reason, uint64_t walks);

/** Reasons that differ only in their hexadecimal numbers count as one. */
void give_ups_add_walk(struct give_ups *give_ups, const struct answer *answer);

/** Puts the commonest first. */
void give_ups_sort(struct give_ups *give_ups);
