/* Walkers that are the reference but for one thing. They show that the harness can fail. */
#pragma once

#include "cfi/walker.h"

/** A walker that gives wrong answers. */
struct mistake {
    const char *name;
    const char *about;
    /** NULL means all. */
    const char *arches;
    struct cfi_hooks hooks;
};

/** A walker that turns on its host, once it has reported the right frames. */
struct misbehaviour {
    const char *name;
    const char *about;
    void (*act)(struct cfi_walk *walk);
    /** A set of truestack_habit. */
    uint32_t habits;
};

/* Each ends in an entry with no name. */
extern const struct mistake mistakes[];
extern const struct misbehaviour misbehaviours[];

/** Empties the caches that some mistakes keep between stops. */
void mistakes_forget(void);
