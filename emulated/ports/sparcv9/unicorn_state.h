/*
 * The part of a SPARC that Unicorn's interface lacks. Unicorn never resets this CPU, so its FPU is
 * off and every window instruction traps, and neither the guest nor the interface can change that.
 * We reach into its private state, after checking that the layout is the one below.
 */
#pragma once

#include "emulated/engine/engine.h"

enum {
    SPARC_DOUBLE_COUNT = 32,
    /** In %fprs. */
    SPARC_FPU_ENABLED = 4,
};

/** What we use of QEMU 5.0's CPUSPARCState, under its names. */
struct unicorn_sparc {
    uint64_t gregs[8];
    uint64_t *regwptr;
    uint64_t pc;
    /** It is up to date only after a trap, and in the delay slot of a jump through a register. */
    uint64_t npc;
    uint64_t y;
    uint64_t cc_operands[3];
    uint32_t cc_op;
    /** In a delay slot: whether the conditional branch before it is taken. */
    uint64_t cond;
    uint32_t psr;
    uint64_t fsr;
    uint64_t fpr[SPARC_DOUBLE_COUNT];
    uint32_t cwp;
    uint8_t unused_interrupts[28];
    uint64_t regbase[32 * WINDOW_SIZE + 8];
    uint8_t unused_mmu[2369];
    uint8_t float_rounding_mode;
    uint8_t unused_trap_stack[262];
    uint32_t xcc;
    uint32_t asi;
    uint32_t pstate;
    uint32_t tl;
    uint32_t maxtl;
    uint32_t cansave;
    uint32_t canrestore;
    uint32_t otherwin;
    uint32_t wstate;
    uint32_t cleanwin;
    uint8_t unused_globals[768];
    uint64_t fprs;
    uint8_t unused_timers[32];
    uint64_t gsr;
    uint8_t unused_hypervisor[280];
    uint32_t features;
    uint32_t nwindows;
};

static inline struct unicorn_sparc *unicorn_sparc_of(const struct engine *engine)
{
    return engine->unicorn_state;
}

/** Finds the state, and makes it that of a new Linux process. Fails if the layout is another. */
bool unicorn_sparc_prepare(struct engine *engine, struct error *error);

/** Lets Unicorn run one `save`, `restore`, `return` or `flushw` without a trap. */
void unicorn_sparc_allow_window(struct engine *engine);

struct sparc_fpu {
    uint64_t doubles[SPARC_DOUBLE_COUNT];
    uint64_t fsr;
    uint64_t gsr;
    uint64_t fprs;
};

/** A thread's registers that have no place in `struct registers`. */
struct sparc_specials {
    /** %ccr and %asi, where the kernel's copy of %tstate has them. */
    uint64_t tstate;
    uint64_t y;
    struct sparc_fpu fpu;
};

/* The engine must be paused. */
struct sparc_specials sparc_get_specials(struct engine *engine);
void sparc_set_specials(struct engine *engine, const struct sparc_specials *specials);
void sparc_set_ccr(struct engine *engine, uint8_t ccr);
