/* The entries that an assembler made of .fnstart and the directives after it. */
#pragma once

#include "emulated/synth/ehabi/entries.h"

/**
 * Adds those that begin in the routine, which is one placed section of `object`. Returns false if
 * there are none.
 */
bool ehabi_add_assembled(struct ehabi_entries *entries, const struct object *object,
                         const struct routine *routine);
