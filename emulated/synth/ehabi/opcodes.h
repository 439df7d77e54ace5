/* A row of rules as EHABI's unwind opcodes. */
#pragma once

#include "emulated/synth/cfi.h"

/**
 * Adds those for `state`, whose return address is not undefined, in the ways that `words` choose.
 * Returns false if no opcodes can say it.
 */
bool ehabi_add_opcodes(struct bytes *opcodes, const struct cfi_state *state, uint64_t words);

/** Adds those that restore the core registers from a signal frame, as glibc's trampoline has. */
void ehabi_add_signal_opcodes(struct bytes *opcodes, const struct arch *arch, uint64_t words);

/** Pads them until they fill whole words after a header of that many bytes. */
void ehabi_end_opcodes(struct bytes *opcodes, size_t header_size, uint64_t words);

/** A table_writer's `corrupt`: opcodes of every kind, in no sensible order. */
void ehabi_corrupt(struct bytes *opcodes, const struct arch *arch, const uint8_t *genes);
