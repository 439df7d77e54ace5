/* An nmethod's debug information: PcDescs, scopes, the values of locals, and oop maps. */
#pragma once

#include "hotspot/frame.h"

struct hs_pc_desc {
    /** It is for this very pc. */
    bool is_exact;
    /** Where its innermost scope is, or 0 if it has none. */
    uint32_t scope;
};

/** Finds the first PcDesc at or after `pc`. */
struct hs_pc_desc hs_find_pc_desc(struct hs_walk *walk, const struct hs_frame *frame, uint64_t pc);

/** Says whether the frame's blob has an oop map at `pc` that describes a frame of its own. */
bool hs_is_safepoint(struct hs_walk *walk, const struct hs_frame *frame, uint64_t pc);

struct hs_scope {
    /** 0 in the outermost. */
    uint32_t parent;
    int32_t bci;
    uint64_t method;
    /** The address of the list of its locals, or 0. */
    uint64_t locals;
};

struct hs_scope hs_read_scope(struct hs_walk *walk, const struct hs_frame *frame, uint32_t offset);

enum hs_value_state {
    HS_VALUE_DEAD,
    HS_VALUE_KNOWN,
    /** It is in a register that the walk has not recovered, or the list has ended. */
    HS_VALUE_LOST,
};

struct hs_value {
    enum hs_value_state state;
    /** As in truestack_local. An int and a float look the same, and have 0. */
    char type;
    uint64_t bits;
};

/** The rest of a list of locals. */
struct hs_values {
    uint64_t cursor;
    uint32_t count;
};

/** The scope must have locals. */
struct hs_values hs_begin_values(struct hs_walk *walk, const struct hs_scope *scope);

/** The frame waits at a safepoint. An object that was never allocated ends the list. */
struct hs_value hs_next_value(struct hs_walk *walk, const struct hs_frame *frame,
                              struct hs_values *values);
