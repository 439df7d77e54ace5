/*
 * Walks on the host's own processor, in the sandbox. A switch of processes costs more than a walk,
 * so the sandbox does a batch of them ahead of time, with the journal's changes in between.
 *
 * Only a walk that returns in good time counts. Any other is undone, to be emulated. The driver's
 * memory in the engine stays as it was before the batch, so the state after any walk of the batch
 * can be had by doing it again up to there.
 */
#pragma once

#include "emulated/library/in_guest_walker.h"
#include "emulated/library/sandbox.h"

struct native_result {
    /** What the handler gave to DRIVER_EXIT. */
    int32_t status;
    /** Below the walk's limit. They are good until the next call. */
    size_t frame_count;
    const uint8_t *frames;
};

/** Fill in the public members and zero the rest. */
struct native_walks {
    struct driver *driver;
    /** The sandbox's. Without one, or once it has failed, no walk is native. */
    const char *program;

    /* Private. */
    struct sandbox sandbox;
    /** Of the maps that its pages are from: the driver's and the snapshot's. */
    uint64_t own_serial;
    uint64_t map_serial;
    /** The offset in the shared memory of each word of a struct registers, or 0; and of the pc. */
    uint32_t register_offsets[sizeof(struct registers) / sizeof(uint64_t)];
    uint32_t pc_offset;
    /** How many walks the next batch may have. */
    size_t width;

    struct native_batch {
        struct instant instants[SANDBOX_WALK_LIMIT];
        size_t count;
        size_t frame_limit;
        /** So many have been given to the caller, with so many words of frames. */
        size_t taken;
        size_t taken_words;
        /** The last reply. */
        enum sandbox_reply reply;
        size_t done;
        uint64_t address;
    } batch;
    /** The sandbox's pages of the snapshot are of some moment between these. */
    uint64_t earliest;
    uint64_t latest;
};

/** Ends the sandbox, with what it holds of the driver's state. The next walk starts another. */
void native_walks_stop(struct native_walks *native);

/** Gives the result of a walk, if the batch has it. */
bool native_walks_take(struct native_walks *native, const struct in_guest_walk *walk,
                       struct native_result *result);

/** Ends the batch. The driver's memory is then as the walks that were taken have left it. */
void native_walks_settle(struct native_walks *native);
/** The same, as if the last had not been taken. */
void native_walks_take_back(struct native_walks *native);

/** Begins a batch with this walk, for which the driver is ready. On failure it is settled. */
bool native_walks_begin(struct native_walks *native, const struct in_guest_walk *walk,
                        struct native_result *result);
