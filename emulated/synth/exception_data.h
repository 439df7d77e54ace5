/* What a CIE's personality and an FDE's LSDA point to. */
#pragma once

#include "emulated/synth/dialect.h"
#include "emulated/synth/unit.h"

#define PERSONALITIES DIALECT_RANGE(PERSONALITY, DIRECT_PERSONALITY)

/** Nothing is thrown, so any code will do. */
static inline uint64_t personality_of(const struct unit *unit)
{
    return unit->routines.items[0].start;
}

/**
 * Adds .gcc_except_table if a routine needs it, and sets each routine's `lsda`. Returns the address
 * of a word there that points to the personality routine.
 */
uint64_t exception_data_write(struct unit *unit);
