/*
 * Runs a signal handler of the walked process itself, on the stopped thread's stack and with its
 * thread-local storage. It runs in a mirror of that process, so its writes last only for the call.
 */
#pragma once

#include "emulated/library/mirror.h"
#include "emulated/linux/call.h"

/** Set `mirror.read` and `mirror.context`, and zero the rest. */
struct process_copy {
    struct mirror mirror;
    /** The host's view of the memory at DRIVER_FRAMES, which only the copy has. */
    uint8_t *results;

    /* Private. */
    struct process process;
    /** It has the walked process's modules, unloaded, for the names in errors. */
    struct image image;
    uint64_t map_serial;
};

struct handler_call {
    const struct memory_map *map;
    const struct registers *registers;
    uint64_t pc;
    uint64_t npc;
    uint64_t thread_pointer;
    uint64_t handler;
    /** Takes SIGSEGV meanwhile. It mends the context and returns, or calls DRIVER_FATAL_EXIT. */
    uint64_t fault_handler;
    uint64_t instruction_limit;
};

enum handler_end {
    HANDLER_RETURNED,
    /** The error says how. */
    HANDLER_DIED,
    HANDLER_PASSED_INSTRUCTION_LIMIT,
};

/** `copy` must not move afterwards. Deinit it either way. */
bool process_copy_init(struct process_copy *copy, const struct image *walked, size_t results_size,
                       struct error *error);
void process_copy_deinit(struct process_copy *copy);

/** Only the code of modules can be run. It may be called again, however the last call ended. */
enum handler_end process_copy_call(struct process_copy *copy, const struct handler_call *call,
                                   struct error *error);
