/* The parts of an nmethod that are not code: its header's fields and its debug information. */
#pragma once

#include "emulated/runtimes/hotspot/emitter.h"

/** A PcDesc. It describes the instructions that end at `pc`. */
struct hotspot_point {
    uint64_t pc;
    size_t depth;
    int32_t bci;
    /** Only a safepoint has locals and an oop map. */
    bool is_safepoint;
    uint32_t flags;
};

struct hotspot_nmethod {
    VECTOR(struct hotspot_point) points;
    /** Addresses. A native wrapper has only the first. */
    uint64_t frame_complete;
    uint64_t stubs;
    uint64_t exception_handler;
    uint64_t deopt_handler;
    /** 0 unless a call to a method handle may return there. */
    uint64_t handle_deopt_handler;
    /** From the sp. */
    uint32_t original_pc_offset;
};

/** Ends the open blob's code, adds the tables for the open function, and ends the blob. */
void hotspot_end_nmethod(struct hotspot_emitter *emitter, const struct hotspot_nmethod *nmethod);

/** The same for a stub, which has only an empty oop map at each of `count` addresses, in order. */
void hotspot_end_stub(struct hotspot_emitter *emitter, uint64_t frame_complete,
                      const uint64_t *safepoints, size_t count);
