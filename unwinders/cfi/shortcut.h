/*
 * The commonest rows, made ready to apply in place. A shortcut gives what the general step would,
 * by the same reads in the same order, or else leaves the step to it.
 */
#pragma once

#include "cfi/circles.h"
#include "support/arena.h"
#include "support/map.h"

enum {
    SHORTCUT_SAVE_LIMIT = 32
};

/** What a shortcut had read when it gave way, kept so that nothing is read twice. */
struct early_reads {
    /** The return address, if it is in memory, and then the saved registers. */
    uint64_t words[1 + SHORTCUT_SAVE_LIMIT];
    size_t count;
    /** The read after those failed. */
    bool has_failed;
    size_t next;
};

struct shortcuts {
    /** By lookup pc. */
    struct map made;
    struct arena arena;
    struct early_reads early_reads;
    struct unwind_set callee_saved;
    /** Their numbers in a frame, in the target's order. */
    uint32_t numbers[UNWIND_REGISTER_LIMIT];
    /** The present frame's callee-saved registers, in the target's order, ready to report. */
    uint64_t listed[UNWIND_REGISTER_LIMIT];
};

void shortcuts_init(struct shortcuts *shortcuts, const struct unwind_abi *abi,
                    const struct truestack_target *target);
/** Frees all that it has made. Call it when a module goes, and at the end. */
void shortcuts_forget(struct shortcuts *shortcuts);

/** True if the walk's frame has every callee-saved register, and steps would keep them. */
bool shortcuts_apply(const struct shortcuts *shortcuts, const struct unwind_abi *abi,
                     const struct unwind_frame *frame);

/**
 * Reports the walk's frame and its callers, for as long as shortcuts lead on. Returns true if the
 * general step must go on from the last of them; at the outermost frame, sets `*ending`.
 */
bool shortcuts_follow(struct shortcuts *shortcuts, struct cfi_walk *walk, struct detours *detours,
                      enum truestack_ending *ending);

/** If a shortcut already made the general step's next read, repeats it and sets `*succeeded`. */
bool early_reads_repeat(struct early_reads *reads, void *buffer, size_t size, bool big_endian,
                        bool *succeeded);
