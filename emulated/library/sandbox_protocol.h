/*
 * What the host shares with the sandbox, the process in which the driver's code runs on the host's
 * own processor. They take turns, by sending a byte. The host trusts nothing that it finds here.
 */
#pragma once

#include <stdint.h>

enum {
    /* The sandbox's descriptors. The second holds a struct sandbox_memory. */
    SANDBOX_SOCKET = 0,
    SANDBOX_FILE = 1,

    /** Addresses with more bits are the sandbox's own. */
    SANDBOX_ADDRESS_BITS = 44,
    SANDBOX_PAGE_SIZE = 4096,
    SANDBOX_PAGE_LIMIT = 16384,
    SANDBOX_WALK_LIMIT = 256,
    SANDBOX_CHANGE_LIMIT = 8192,
    SANDBOX_WORD_LIMIT = 1 << 19,
    SANDBOX_SIGNAL_FRAME_WORDS = 256,
};

enum sandbox_order {
    /** Does `walk_count` walks. */
    ORDER_WALK,
    /** The same, after it has undone the changes of the last such order. */
    ORDER_WALK_AGAIN,
    /** Maps `page`, and goes on with the walk that needed it. Any other order abandons that. */
    ORDER_MAP,
    ORDER_UNMAP_ALL,
};

enum sandbox_reply {
    /** It did all the walks, or as many as there was room for. */
    REPLY_DONE,
    /* The rest are of the walk after the last that is done. */
    /** It has faulted at `address`. */
    REPLY_NEEDS_PAGE,
    /** It was abandoned when it had passed `tick_limit`. */
    REPLY_SLOW,
    /** It was abandoned at a system call or a trap. */
    REPLY_STUCK,
};

/** As in the journal: a word of this memory, by its offset, and the value that it does not hold. */
struct sandbox_change {
    uint64_t offset;
    uint64_t other;
};

struct sandbox_walk {
    /** So many changes are in force for it. */
    uint64_t change_count;
    /* The rest is the sandbox's answer. */
    uint64_t result;
    /** By the time stamp counter. */
    uint64_t ticks;
    uint64_t frame_count;
};

struct sandbox_memory {
    _Alignas(SANDBOX_PAGE_SIZE) uint64_t thread_pointer;
    uint64_t handler;
    /** Where `signal_frame` goes, which is the handler's sp. */
    uint64_t signal_frame_address;
    uint64_t signal_frame_size;
    uint64_t signal_frame[SANDBOX_SIGNAL_FRAME_WORDS];

    uint64_t order;
    uint64_t walk_count;
    uint64_t frame_limit;
    /** In words. */
    uint64_t frame_size;
    uint64_t tick_limit;
    struct {
        uint64_t address;
        uint64_t protection;
        /** In `pages`. */
        uint64_t index;
    } page;

    uint64_t reply;
    uint64_t done_count;
    uint64_t address;

    struct sandbox_walk walks[SANDBOX_WALK_LIMIT];
    struct sandbox_change changes[SANDBOX_CHANGE_LIMIT];
    /** The frames of each walk in turn. */
    uint64_t words[SANDBOX_WORD_LIMIT];
    _Alignas(SANDBOX_PAGE_SIZE) uint8_t pages[SANDBOX_PAGE_LIMIT][SANDBOX_PAGE_SIZE];
};
