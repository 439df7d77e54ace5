/* What an unwinder said and did at one stop. It holds no pointers, so processes can share it. */
#pragma once

#include "emulated/truth/chain.h"
#include "harness/host/crash_site.h"
#include "truestack.h"

enum {
    /** A walk that reports this many more frames than there are is taken to be looping. */
    SURPLUS_FRAME_LIMIT = 4096,
    READ_LOG_SIZE = 4096,
    OTHER_REGISTER_LIMIT = 4096,
    /** Of logical frames, and of locals. A program is refused long before it has so many. */
    REPORTED_ITEM_LIMIT = 1 << 18,
    REPORTED_SLOT_LIMIT = 1 << 20,
    REPORTED_NAME_SIZE = 320,
    REPORTED_TEXT_SIZE = 48 << 20,
};

/** Masks have bit i, and arrays element i, for arch->callee_saved[i]. */
struct reported_frame {
    uint64_t pc;
    bool is_guess;
    /** It only stands for a true frame that the unwinder hides. */
    bool is_hidden;
    uint32_t known;
    /** Not beside `pc`: both would be copied in one load, which waits for the unwinder's stores. */
    uint64_t sp;
    uint64_t identity;
    /** Its part of the answer's `logicals`. */
    uint32_t first_logical;
    uint32_t logical_count;
    uint64_t registers[CALLEE_SAVED_LIMIT];
};

/** Names are read with answer_text(). */
struct reported_logical {
    uint32_t method;
    uint32_t compiler;
    int32_t bci;
    uint32_t kind;
    bool is_guess;
    /** Its part of the answer's `locals`. */
    uint32_t first_local;
    uint32_t local_count;
};

struct reported_local {
    uint32_t slot;
    uint32_t name;
    char type;
    bool is_reference;
    bool is_live;
    uint64_t value;
};

struct reported_slot {
    uint64_t address;
    uint32_t frame;
    uint32_t label;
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
enum abort_reason {
    ABORT_NONE,
    /** It read bytes that were dropped from a stored core. It cannot be judged. */
    ABORT_DROPPED,
    /** A read failed, in an unwinder that does not check its reads. */
    ABORT_WILD_READ,
    ABORT_DEATH,
    /** It passed the limit of frames or of reads. */
    ABORT_LOOP,
    /** It passed the limit of time or of memory. */
    ABORT_RUNAWAY,
};

struct answer {
    enum truestack_ending ending;
    enum abort_reason abort_reason;
    /** Why it gave up, or what the abort was. */
    char reason[200];
    /** For an unwinder inside the guest: the callee-saved registers that it was not asked for, */
    uint32_t unasked;
    /** and the leading frames that were its own. */
    char own_frames[400];
    /** Under an exhaustive edit, the next walk that could go differently; or 0. */
    uint64_t next_variant;
    /** The first register that it asked for and a stored core has dropped, or NO_REGISTER. */
    uint32_t dropped_register;
    size_t read_count;
    /** The first of its reads that were not from a module's read-only parts. */
    size_t logged_count;
    size_t other_count;
    size_t frame_count;
    /** How many of its frames the unwinder really reported, and the index of the last, or 0. */
    size_t shown_count;
    size_t last_shown;
    /** How many frames were finished before damage could mislead it; SIZE_MAX if it met none. */
    size_t frames_before_damage;
    /** It said that a limit left out this many frames. */
    bool has_left_out;
    uint64_t left_out;
    size_t logical_count;
    size_t local_count;
    size_t slot_count;
    size_t text_size;
    struct crash_site crash_site;
    struct logged_read reads[READ_LOG_SIZE];
    struct other_register others[OTHER_REGISTER_LIMIT];
    struct reported_frame frames[DEPTH_LIMIT + SURPLUS_FRAME_LIMIT];
    struct reported_logical logicals[REPORTED_ITEM_LIMIT];
    struct reported_local locals[REPORTED_ITEM_LIMIT];
    /** In order of frame. */
    struct reported_slot slots[REPORTED_SLOT_LIMIT];
    char text[REPORTED_TEXT_SIZE];
};
