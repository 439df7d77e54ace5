/*
 * A real runtime that generates code as it runs. The recorder's own rules do not hold in that code,
 * so the runtime's follower keeps the chain there, and gives each activation its `source`.
 */
#pragma once

#include "emulated/truth/chain.h"

/** What a follower may ask of whatever runs the guest. */
struct runtime_host {
    /** For the names of generated code. */
    struct image *image;
    /** Called once, when a runtime has been mapped. */
    void (*found)(void *context, const char *runtime);
    void (*name_thread)(void *context, const char *name);
    void *context;
};

/** Those that return false end the run, with the error that `open` was given. */
struct live_runtime {
    /** As unwinders declare it, and that of its reference walker. */
    const char *name;
    /** NULL unless the module, which has just been mapped, is the runtime. */
    void *(*open)(struct chain *chain, const struct module *module, const struct runtime_host *host,
                  struct error *error);
    void (*close)(void *follower);
    /**
     * The guest has run the instruction at `from`, which is in no module. It need not be called for
     * one that goes on, or branches, to a site that the follower has given the same `function`.
     */
    bool (*follow)(void *follower, const struct site *from);
    /** It is in no module, and the chain is up to date. `from` is in one, or else NULL. */
    bool (*arrive)(void *follower, const struct site *from);
    /** A signal's handler has sent the code that it interrupted at `pc` on to `target`. */
    bool (*redirect)(void *follower, uint64_t pc, uint64_t target);
};

/** Ends in NULL. */
extern const struct live_runtime *const live_runtimes[];
