/* Knowing a function again, wherever it is linked. */
#pragma once

#include "harness/tables/code_index.h"

/**
 * A hash of the mnemonics of the frame's function, or 0 if that has a symbol. If its end is not
 * known, the hash goes as far as the frame has come.
 */
uint32_t mnemonic_hash_of(struct code_index *code_index, const struct snapshot *snapshot,
                          const struct true_frame *frame);

/**
 * A hash of the mnemonics and offsets of all the instructions of the frame's function. 0 if that is
 * very long, or its end is not known.
 */
uint32_t code_hash_of(struct code_index *code_index, const struct snapshot *snapshot,
                      const struct true_frame *frame);
