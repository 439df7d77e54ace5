/* Recognising JDK 17's x86_64 sequences, to tell how far a frame is made or unmade. */
#pragma once

#include "hotspot/frame.h"

struct x86_depth {
    /** From rsp up to the caller's rsp. 0 if the code does not tell. */
    uint64_t bytes;
    /** The caller's rbp lies under the return address. Otherwise it is in rbp. */
    bool has_saved_rbp;
};

/** Replays the prologue at `start`, as far as the frame's pc or until the frame is complete. */
struct x86_depth x86_depth_in_prologue(struct hs_walk *walk, const struct hs_frame *frame,
                                       uint64_t start);
/** The blob's frame size, unless the pc is in an epilogue. */
struct x86_depth x86_depth_past_prologue(struct hs_walk *walk, const struct hs_frame *frame);

/** The life of an interpreter frame, in order. */
enum x86_stage {
    X86_UNKNOWN,
    /** The return address is on top of the stack, the sender's sp in r13, the method in rbx. */
    X86_ENTERED,
    /** The return address is in rax. */
    X86_MAKING_LOCALS,
    /** The saved rbp and the return address are on top of the stack. */
    X86_RBP_PUSHED,
    /** The frame has its sender's sp, but not yet all its slots. */
    X86_FILLING,
    X86_COMPLETE,
    /** After `leave`: the return address is on top of the stack. */
    X86_LEFT,
    /** It has been popped. */
    X86_RETURNING,
};

struct x86_interpreter_state {
    enum x86_stage stage;
    /** In the last two stages: the encodings of the registers that hold these. */
    uint8_t sender_sp;
    uint8_t return_address;
};

struct x86_interpreter_state x86_interpreter_stage(struct hs_walk *walk,
                                                   const struct hs_frame *frame);

enum x86_adapter_stage {
    X86_ADAPTER_UNKNOWN,
    /** The return address is on top of the stack. */
    X86_ADAPTER_PLAIN,
    /** It is in rax. */
    X86_ADAPTER_POPPED,
    /** It is in rax, and the sender's sp in r13. */
    X86_ADAPTER_EXTENDING,
    /** It is on top of the stack again. */
    X86_ADAPTER_EXTENDED,
};

enum x86_adapter_stage x86_adapter_stage(struct hs_walk *walk, const struct hs_frame *frame);

struct x86_call_stub_state {
    /** rbp points to its frame. Otherwise `depth` holds. */
    bool has_frame;
    /** It has saved C's registers. */
    bool has_saved;
    struct x86_depth depth;
};

/** The stub lies between `low` and `high`, and Java code returns to `call`. */
struct x86_call_stub_state x86_call_stub_state(struct hs_walk *walk, const struct hs_frame *frame,
                                               uint64_t low, uint64_t call, uint64_t high);
