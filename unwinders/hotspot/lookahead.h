/*
 * Runs a frame's code onwards from its pc, on paper, to a place where it is plain how the frame
 * stands. Generated code keeps the stack in order on every path, so any path will do, and no
 * condition is evaluated. Calls are stepped over.
 */
#pragma once

#include "hotspot/frame.h"
#include "hotspot/instruction.h"

/** A number, or an offset from one that is unknown. */
struct hs_term {
    /** 0 for a number. Otherwise it tells one unknown from another. */
    uint32_t unknown;
    uint64_t offset;
};

/** The state on reaching `pc`. */
struct hs_path {
    uint64_t pc;
    struct hs_term registers[HS_REGISTER_COUNT];
    /** Private. */
    size_t store_count;
};

enum hs_sighting {
    /** To the target of a jump, and otherwise to the next instruction. */
    HS_GO_ON,
    HS_DEAD_END,
    HS_FOUND,
};

/** Sees each call, poll and return, and each jump but the direct ones that stay in range. */
typedef enum hs_sighting hs_observer(void *context, const struct hs_path *path,
                                     const struct hs_instruction *instruction,
                                     struct hs_term target);

/** Returns NULL if the decoder cannot be opened. */
struct hs_lookahead *hs_lookahead_create(const struct hs_instruction_set *set);
void hs_lookahead_destroy(struct hs_lookahead *lookahead);

/** Tries paths within the frame's codelet, or else its blob. False if none gives HS_FOUND. */
bool hs_look_ahead(struct hs_walk *walk, const struct hs_frame *frame, hs_observer *observe,
                   void *context);

/** The word that `path` would find there. Only the stack and what the path has stored are known. */
struct hs_term hs_path_load(struct hs_walk *walk, const struct hs_path *path,
                            struct hs_term address);
/** Says whether it has stored there by way of the sp, as code that makes a frame does. */
bool hs_path_has_pushed(const struct hs_walk *walk, const struct hs_path *path,
                        struct hs_term address);

static inline struct hs_term hs_term_plus(struct hs_term term, int64_t bytes)
{
    return (struct hs_term){term.unknown, term.offset + (uint64_t)bytes};
}

/** The DWARF number of one of a path's registers. */
static inline uint32_t hs_dwarf_number(uint32_t index)
{
    enum {
        D8 = 72
    };
    return index < HS_FIRST_VECTOR ? index : index - HS_FIRST_VECTOR + D8;
}
