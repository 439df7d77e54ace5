#include "emulated/arch/arch.h"

// clang-format off
#define EACH_ARCH(APPLY) \
    APPLY(arch_x86_64) \
    APPLY(arch_aarch64) \
    APPLY(arch_sparcv9) \
    APPLY(arch_riscv64) \
    APPLY(arch_arm) \
    /* A new one goes last. */
// clang-format on

#define DECLARATION(facts) extern const struct arch facts;
#define ELEMENT(facts) &(facts),

EACH_ARCH(DECLARATION)

const struct arch *const arches[] = {EACH_ARCH(ELEMENT) NULL};
