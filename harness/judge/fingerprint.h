/* Knowing a function that has no symbol again, wherever it is linked. */
#pragma once

#include "harness/judge/atlas.h"

/**
 * A hash of the mnemonics of the frame's function, or 0 if that has a symbol. If its end is not
 * known, the hash goes as far as the frame has come.
 */
uint32_t fingerprint_of(struct atlas *atlas, const struct snapshot *snapshot,
                        const struct true_frame *frame);
