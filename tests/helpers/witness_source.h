/* Generates programs that know their own call chain. programs/witness.h says how they know. */
#pragma once

#include "support/text.h"

/** What a toolchain offers beyond calls, tail calls, alloca, large frames and the C library. */
enum witness_feature {
    /** The source is then C++. */
    WITNESS_EXCEPTIONS = 1 << 0,
    WITNESS_BUILTIN_LONGJMP = 1 << 1,
    WITNESS_REALIGNMENT = 1 << 2,
};

/** Writes one file, with an independent program for each of `count` seeds. */
void witness_source(struct text *source, unsigned first_seed, unsigned count, unsigned features);
