/* "Did you mean": the nearest of some words to a mistyped one. */
#pragma once

#include <stddef.h>

/** Set `typed`, zero the rest, offer every candidate, then call suggestion_text(). */
struct suggestion {
    const char *typed;
    const char *best;
    size_t distance;
    char text[160];
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);
/** `candidates` ends in NULL. */
void suggestion_offer_all(struct suggestion *suggestion, const char *const *candidates);

/** "; did you mean 'x'?", or "" if nothing offered was near. */
const char *suggestion_text(struct suggestion *suggestion);
