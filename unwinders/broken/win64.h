/* Walkers that are `win64` but for one thing. */
#pragma once

#include "support/text.h"
#include "win64/walker.h"

/** Makes `unwinder` the walker with that defect. Returns false if there is none of that name. */
bool win64_mistake_describe(const char *name, struct truestack_unwinder *unwinder);

/** Adds their names, each after a space. */
void win64_mistakes_list(struct text *names);
