/* What walkers share that hide native frames, and get past them by a runtime's anchors. */
#pragma once

#include "cfi/walker.h"
#include "managed/code_table.h"
#include "tables/dwarf/abi.h"

#define MANAGED_NO_LIMIT UINT64_MAX
/** What managed_find_top() reads. */
#define MANAGED_NATIVE_TABLES (CFI_WALKER_READS | TRUESTACK_READS_WINDOWS_TABLES)

/** The names of a runtime's data. The module that has them all is the runtime's. */
struct managed_symbols {
    /** It leads to the newest anchor. */
    const char *thread;
    const char *code_table;
    /** NULL where the code table leads to the methods. */
    const char *methods;
};

struct managed_walker {
    const struct managed_symbols *symbols;
    /** The walker's own table of steps. */
    const void *steps;
    /** A walk reports at most this many frames. */
    uint64_t limit;

    /** The state of the `win64` walker, which also follows DWARF. */
    void *native;
    /** NULL until it is loaded. */
    const struct truestack_module *module;
    struct truestack_span code;
    struct truestack_span code_table;
    struct truestack_span thread;
    struct truestack_span methods;
};

/** Accepts "" and "limit=N". */
bool managed_parse_limit(const char *options, uint64_t *limit);

/* For a descriptor. `settings` gives the first three members of the state. */

const char *managed_open(const struct truestack_target *target, struct managed_walker settings,
                         void **state);
void managed_close(void *state);
void managed_module_loaded(void *state, const struct truestack_module *module);
void managed_module_unloaded(void *state, const struct truestack_module *module);

enum managed_top {
    /** It is frame 0, or a signal interrupted it. */
    MANAGED_TOP_INTERRUPTED,
    /** It called native code. */
    MANAGED_TOP_WAITING,
    MANAGED_TOP_ABSENT,
    /** The native frames cannot be unwound, and one of them may be a signal handler's. */
    MANAGED_TOP_UNKNOWN,
};

/** Follows native unwind tables to the newest frame in `code`, and copies it to `top`. */
enum managed_top managed_find_top(void *native, const struct truestack_span *code,
                                  struct truestack_walk *host, struct unwind_frame *top);

/** Notices a cycle in a series of addresses, in constant space. Zero is a valid start. */
struct managed_circuit {
    uint64_t mark;
    uint64_t steps;
};
bool managed_is_going_round(struct managed_circuit *circuit, uint64_t address);
