/*
 * An unwinder that is guest code. It lives in the driver's process, on an engine of its own and at
 * addresses that the guest leaves free, and is entered through a signal frame on its own stack.
 *
 * The guest's mappings are only mirrored there. Each read of them asks the owner for the bytes, and
 * what is written to them is seen until the end of that walk and by nothing else.
 */
#pragma once

#include "emulated/library/driver.h"

/** A stop of a guest, whose `moment` is how many changes its journal had seen. */
struct instant {
    uint64_t moment;
    uint64_t pc;
};

struct in_guest_walk {
    const struct image *image;
    const struct memory_map *map;
    const struct registers *registers;
    uint64_t pc;
    uint64_t npc;
    uint8_t mode;
    size_t frame_limit;
    uint64_t instruction_limit;
    /** It must not rely on what it has learnt in earlier walks. */
    bool starts_afresh;
    /**
     * Returning false ends the walk, unless a system call is probing the address. `frame_count` is
     * how many frames are stored so far.
     */
    bool (*read)(void *context, uint64_t address, void *buffer, size_t size, bool is_probe,
                 size_t frame_count);
    /** Gives a register window that the kernel spills before a handler runs, as snapshots do. */
    bool (*read_window)(void *context, uint64_t sp, uint64_t window[WINDOW_SIZE]);
    void *context;

    /** Set it if `read` would only read `map`. The walk may then be native, and not call that. */
    const struct guest *guest;
    uint64_t moment;
    /** How often `read` may be called. */
    uint64_t read_limit;
    /** Gives the stop of a later walk, where 1 is the next. A wrong guess only costs time. */
    bool (*foresee)(void *context, size_t distance, struct instant *instant);
};

enum in_guest_end {
    IN_GUEST_RETURNED,
    /** It returned an error. */
    IN_GUEST_GAVE_UP,
    /** `read` returned false. */
    IN_GUEST_READ_FAILED,
    /** The error says how. */
    IN_GUEST_DIED,
    IN_GUEST_PASSED_FRAME_LIMIT,
    IN_GUEST_PASSED_INSTRUCTION_LIMIT,
};

struct in_guest_frame {
    uint64_t pc;
    /** The rest is 0 if the interface gives only pcs. */
    uint64_t sp;
    size_t register_count;
    /** By DWARF number. */
    uint32_t numbers[DRIVER_REGISTER_LIMIT];
    uint64_t values[DRIVER_REGISTER_LIMIT];
};

/** Returns NULL on failure. */
struct in_guest_walker *in_guest_walker_create(const struct driver_source *source,
                                               struct error *error);
void in_guest_walker_destroy(struct in_guest_walker *walker);

/** Call it before the image of the last walk goes. The next walk is then as its first. */
void in_guest_walker_forget(struct in_guest_walker *walker);

enum in_guest_end in_guest_walker_walk(struct in_guest_walker *walker,
                                       const struct in_guest_walk *walk, struct error *error);

/** If the last walk was native, undoes it and emulates it, so that `read` is called after all. */
void in_guest_walker_repeat(struct in_guest_walker *walker, const struct in_guest_walk *walk);

/** The instruction of the unwinder at which the last walk died, or a read failed. Else "". */
struct address_text in_guest_walker_crash_site(const struct in_guest_walker *walker);

/** The frames of the last walk, however it ended, without the leading ones in its own process. */
size_t in_guest_walker_frame_count(const struct in_guest_walker *walker);
void in_guest_walker_frame(const struct in_guest_walker *walker, size_t index,
                           struct in_guest_frame *frame);
/** Names those leading ones. The text is good until the next walk. */
const char *in_guest_walker_dropped(struct in_guest_walker *walker);
