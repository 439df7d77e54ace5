/* Guest libraries and objects, built by each architecture's gcc. */
#pragma once

#include "helpers/test.h"

struct cross_target {
    const char *arch;
    const char *triple;
};

enum {
    CROSS_TARGET_COUNT = 4,
    /** The first two: the glibc of SPARC and of RISC-V lacks tables. */
    GLIBC_TARGET_COUNT = 2,
};

extern const struct cross_target cross_targets[CROSS_TARGET_COUNT];

/** Builds tests/programs/SOURCE with no C library, and gives the path of ARCH-NAME. */
const char *cross_build(const struct cross_target *target, const char *source, const char *options,
                        const char *name);

/** The path of one of the libraries that the compiler would link. */
const char *cross_library(const struct cross_target *target, const char *name);
