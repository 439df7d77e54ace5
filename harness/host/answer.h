/* What an unwinder said and did at one stop. It holds no pointers, so processes can share it. */
#pragma once

#include "emulated/record/chain.h"
#include "truestack.h"

enum {
    /** A walk that reports this many more frames than there are is taken to be looping. */
    SURPLUS_FRAME_LIMIT = 4096,
    READ_LOG_SIZE = 4096,
    OTHER_REGISTER_LIMIT = 4096,
};

/** Masks have bit i, and arrays element i, for arch->callee_saved[i]. */
struct reported_frame {
    uint64_t pc;
    uint64_t sp;
    bool is_guess;
    uint32_t known;
    uint64_t registers[CALLEE_SAVED_LIMIT];
};

/** A register outside the callee-saved set, in a frame where the truth has them all. */
struct other_register {
    size_t frame;
    struct truestack_register value;
};

struct logged_read {
    uint64_t address;
    uint64_t size;
    /** How many frames had been reported. */
    size_t frame_count;
    bool failed;
};

/** How a walk was cut off, if it was. */
enum mishap {
    MISHAP_NONE,
    /** A read failed, in an unwinder that does not check its reads. */
    MISHAP_WILD_READ,
    MISHAP_DEATH,
    /** It passed the limit of frames or of reads. */
    MISHAP_LOOP,
    /** It passed the limit of time or of memory. */
    MISHAP_RUNAWAY,
};

struct answer {
    enum truestack_ending ending;
    enum mishap mishap;
    /** Why it gave up, or what the mishap was. */
    char reason[200];
    /** Under an exhaustive edit, the next walk that could go differently; or 0. */
    uint64_t next_variant;
    size_t read_count;
    /** The first of its reads that were not from a module's read-only parts. */
    size_t logged_count;
    size_t other_count;
    size_t frame_count;
    struct logged_read reads[READ_LOG_SIZE];
    struct other_register others[OTHER_REGISTER_LIMIT];
    struct reported_frame frames[DEPTH_LIMIT + SURPLUS_FRAME_LIMIT];
};
