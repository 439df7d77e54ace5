/* AArch64's atomic and ordered accesses. */
#pragma once

#include "emulated/engine/engine.h"

bool aarch64_is_atomic(uint32_t word);

/** Checks the alignment, which Unicorn does only for some, and stands in for ldsmax and its kin. */
void aarch64_assist_atomic(struct engine *engine, uint32_t word);
