/*
 * An unwinder that is guest code. It lives in an engine of its own, at addresses that the guest
 * leaves free, and is entered through a signal frame on a stack of its own.
 *
 * The guest's mappings are only mirrored there. Each read of them asks the owner for the bytes, and
 * what is written to them is seen until the end of that walk and by nothing else.
 */
#pragma once

#include "emulated/linux/process.h"

struct in_guest_walker_source {
    const char *path;
    /** An `int function(void **pcs, int size, void *context)`. */
    const char *function;
    /** A library that defines the usual imports, or NULL. */
    const char *runtime_path;
};

struct in_guest_walk {
    const struct memory_map *map;
    const struct registers *registers;
    uint64_t pc;
    uint64_t npc;
    /** At most IN_GUEST_FRAME_LIMIT. */
    size_t frame_limit;
    uint64_t instruction_limit;
    /** Returning false ends the walk. `frame_count` is how many frames are stored so far. */
    bool (*read)(void *context, uint64_t address, void *buffer, size_t size, size_t frame_count);
    /** Gives a register window that the kernel spills before a handler runs, as snapshots do. */
    bool (*read_window)(void *context, uint64_t sp, uint64_t window[WINDOW_SIZE]);
    void *context;
};

enum in_guest_end {
    IN_GUEST_RETURNED,
    /** It returned a negative number. */
    IN_GUEST_GAVE_UP,
    /** `read` returned false. */
    IN_GUEST_READ_FAILED,
    /** The error says how. */
    IN_GUEST_DIED,
    IN_GUEST_PASSED_FRAME_LIMIT,
    IN_GUEST_PASSED_INSTRUCTION_LIMIT,
};

enum {
    IN_GUEST_FRAME_LIMIT = 4 << 20,
};

/** Returns NULL on failure. */
struct in_guest_walker *in_guest_walker_create(const struct in_guest_walker_source *source,
                                               const struct image *guest, struct error *error);
void in_guest_walker_destroy(struct in_guest_walker *walker);

enum in_guest_end in_guest_walker_walk(struct in_guest_walker *walker,
                                       const struct in_guest_walk *walk, struct error *error);

/** The frames of the last walk, however it ended, without the in-guest walker's own and the
 * trampoline. */
size_t in_guest_walker_frame_count(const struct in_guest_walker *walker);
uint64_t in_guest_walker_frame(const struct in_guest_walker *walker, size_t index);
