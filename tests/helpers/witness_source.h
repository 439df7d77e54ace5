/* Generates programs that know their own call chain. programs/witness.h says how they know. */
#pragma once

#include "support/text.h"

/** What a toolchain offers beyond calls, tail calls, alloca and large frames. */
enum witness_feature {
    /** longjmp, contexts and signals. */
    WITNESS_LIBC = 1 << 0,
    /** The source is then C++. */
    WITNESS_EXCEPTIONS = 1 << 1,
    WITNESS_BUILTIN_LONGJMP = 1 << 2,
    WITNESS_REALIGNMENT = 1 << 3,
};

/** Writes one file, with an independent program for each of `count` seeds. */
void witness_source(struct text *source, unsigned first_seed, unsigned count, unsigned features);
