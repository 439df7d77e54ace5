/* Damage for unwinders that follow raw pointers, from which only whole pages can be hidden. */
#pragma once

#include "harness/damage/damage.h"

/**
 * Hides each page of which any part was hidden, and makes an exhaustive edit go page by page.
 * Withheld registers are given after all, as a ucontext_t has no way to leave one out.
 */
void damage_widen_to_pages(struct damage *damage, const struct snapshot *snapshot);
