/* What the words of the stack hold, as the execution shows. */
#pragma once

#include "emulated/truth/snapshot.h"

enum slot_kind {
    SLOT_RETURN_ADDRESS,
    /** Holds the caller's value of register `number`. */
    SLOT_SAVED_REGISTER,
    /** The place for the frame's own register `number`, when its window is spilled. */
    SLOT_WINDOW,
    /** In a signal frame: the interrupted pc, or the interrupted value of register `number`. */
    SLOT_SIGNAL_PC,
    SLOT_SIGNAL_REGISTER,
    /** The notes call it `name`. */
    SLOT_NOTED,
    /** It holds local `local` of a method, which may have a `name`. */
    SLOT_LOCAL,
};

/** One word that a frame needs to stay as it is. */
struct slot {
    uint64_t address;
    /** The index of the true frame that owns it. */
    size_t frame;
    enum slot_kind kind;
    uint32_t number;
    uint32_t local;
    const char *name;
};

/** Zero is valid, and it may be filled again and again. */
struct slot_map {
    const struct arch *arch;
    /** From the highest address down. */
    VECTOR(struct slot) slots;
    /** Where each frame's part of a stack begins, from the highest address down. */
    VECTOR(struct slot) starts;
    /** Unless the end is 0, slots that begin outside this range may be left out. */
    uint64_t wanted_start;
    uint64_t wanted_end;
    /** Private: the index of the mapping that the last frame was in. */
    size_t last_stack;
};

void slot_map_fill(struct slot_map *map, const struct snapshot *snapshot,
                   const struct truth *truth);
/** Gives `slots` those of one frame, in no order. Such a map cannot be searched. */
void slot_map_fill_frame(struct slot_map *map, const struct snapshot *snapshot,
                         const struct truth *truth, size_t index);
void slot_map_deinit(struct slot_map *map);

/** The first of the slots that hold `address`, or NULL. */
const struct slot *slot_map_at(const struct slot_map *map, uint64_t address);

/** The index of the true frame whose part of a stack holds `address`, or SIZE_MAX. */
size_t slot_map_owner(const struct slot_map *map, const struct snapshot *snapshot,
                      uint64_t address);

/** The first of two adjacent slots that different frames claim at once, or NULL. */
const struct slot *slot_map_overlap(const struct slot_map *map);

/** True if the slot holds the address that its frame will return to. */
bool slot_is_return_address(const struct arch *arch, const struct slot *slot);

/** True if the slot is in the save area of a window that has not been spilled there. */
bool slot_is_stale(const struct snapshot *snapshot, const struct slot *slot);

/** The innermost frame that runs in this frame's window. A spill goes to that frame's sp. */
size_t window_user(const struct truth *truth, size_t frame);

size_t slot_size(const struct arch *arch, const struct slot *slot);
