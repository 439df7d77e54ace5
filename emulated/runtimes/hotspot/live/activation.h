/* The changes that HotSpot's generated code makes to the true chain. */
#pragma once

#include "emulated/runtimes/hotspot/live/code_cache.h"
#include "emulated/truth/live_runtime.h"

/** The DWARF numbers of the interpreter's registers. */
struct interpreter_registers {
    const char *arch;
    uint32_t method;
    uint32_t bytecode_pointer;
};

struct follower {
    struct chain *chain;
    struct error *error;
    const struct runtime_host *host;
    const struct module *libjvm;
    const struct interpreter_registers *registers;
    /** Where the frame pointer is among the callee-saved registers. */
    size_t fp_index;
    struct vm vm;
    struct code_cache cache;
};

/** Where control has come to. The guest's registers are up to date. */
struct arrival {
    uint64_t pc;
    /** NULL outside the code cache. */
    const struct code *code;
    uint64_t sp;
    /** The sp that a caller would have, if it had just called there. */
    uint64_t entry_sp;
};

/** The interpreter's frame pointer is its caller's until it makes its frame, and after. */
bool has_interpreted_frame(const struct follower *follower);

/** The running activation waits at `resume` for a new one. */
bool activation_call(struct follower *follower, const struct code *from, uint64_t call_pc,
                     uint64_t resume, uint64_t sp, const struct arrival *to);

/** The running activation is replaced by the one that begins there. */
void activation_replace(struct follower *follower, const struct arrival *to);

/** Goes on in the frame that waits in that code. If there is none, the truth is unknown. */
void activation_land(struct follower *follower, const struct arrival *to);

/** The compiled frame under the running stub has become interpreted ones, and the last goes on. */
bool activation_rebuild(struct follower *follower, const struct arrival *to);

enum way_in {
    BY_RETURN_FROM_C,
    BY_INDIRECT_JUMP,
    BY_OTHER_WAY,
};

/** Call after each transfer, and at each stop. Says what is known of the running activation's
 * method there. */
void activation_update(struct follower *follower, enum way_in way, const struct arrival *to);
