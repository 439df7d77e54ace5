/* An nmethod's debug information: PcDescs, scopes, the values of locals, and oop maps. */
#pragma once

#include "hotspot/frame.h"

enum {
    HS_CALLS_METHOD_HANDLE = 2,
};

struct hs_pc_desc {
    /** It is for this very pc. */
    bool is_exact;
    /** Where its innermost scope is, or 0 if it has none. */
    uint32_t scope;
    uint32_t flags;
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
    /** It is in a register that the walk has not recovered. */
    HS_VALUE_LOST,
    /** An object that was never allocated. The list cannot be read past it. */
    HS_VALUE_OPAQUE,
};

struct hs_value {
    enum hs_value_state state;
    /** As in truestack_local. An int and a float look the same, and have 0. */
    char type;
    uint64_t bits;
};

/** Reads the value at `*cursor` in a list of locals. The frame waits at a safepoint. */
struct hs_value hs_read_value(struct hs_walk *walk, const struct hs_frame *frame, uint64_t *cursor);
