/* A frame of the true stack. */
#pragma once

#include "emulated/guest/guest.h"
#include "support/endian.h"

/** How execution got into the code that a frame is running. It names code that has no symbol. */
struct origin {
    /** The target of the call, or of the last jump that was surely a tail call. */
    uint64_t entry;
    /** The target of the last jump that may have been one. With a `source`: where it last waited.
     */
    uint64_t landing;
    /** What a live runtime's follower knows of it. NULL in a module's code. */
    const struct source_note *source;
};

/** The `source` of an activation whose callers are not known. No stop under it can be judged. */
extern const struct source_note unknown_source;

/* Masks have bit i, and arrays element i, for arch->callee_saved[i]. */

/**
 * What a frame's callee has put away so far. It is kept apart, and used again and again, so that
 * replaying a trace writes to few pages.
 */
struct saves {
    /** The frame that it is about at this instant, or NULL. */
    const struct true_frame *owner;
    /** The registers, and where they are. */
    uint64_t registers;
    const void *slots[CALLEE_SAVED_LIMIT];
    /** Where the link register is stored, or NULL. */
    const void *return_slot;
    /** Non-zero while the callee has a register window of its own. */
    uint64_t has_window;
};

struct true_frame {
    /** NULL in the outermost frame. */
    struct true_frame *caller;
    /** Where it will resume. */
    uint64_t pc;
    /** The raw register, as it stood before the call. */
    uint64_t sp;

    /* Hindsight: how the call ends, which is already in force at the stops before. */

    /** If its callee is going to make a non-local jump or a context switch: where to. */
    const struct reached *reached;
    /** The registers that its callee returned changed, or that were changed in its window. */
    uint32_t changed;
    bool returned;
    /** The call only read the pc, so this is no frame. */
    bool is_void;
    /** The call and the jump together were one indirect jump, as in a retpoline. */
    bool was_detour;
    /** It was reached at a function's entry or a landing pad: no call returns to its pc. */
    bool is_fresh;

    /* As at its call. What every walk needs ends with the registers, in few cache lines. */

    uint64_t registers[CALLEE_SAVED_LIMIT];
    /** The address of its call instruction. */
    uint64_t call_pc;
    /** If that call linked through another register: what the link register still holds. Else 0. */
    uint64_t kept_link;
    struct origin origin;
    /** Set if it was stopped rather than made a call. Its pc is then exact. */
    const struct registers *interrupted;
    /** If a signal stopped it: the pc that follows, and where the signal frame is. */
    uint64_t npc;
    uint64_t signal_base;
    uint64_t signal_size;
    /** The sp from before it first loaded a new one, or 0. */
    uint64_t sp_before_load;
    /* Where a callee pops arguments, two more sps are as true as `sp`. Each is 0 if it is that. */
    /** Hindsight: as the call returns. */
    uint64_t sp_after_return;
    /** As though it had made the call that a tail call, with other arguments, stands for. */
    uint64_t sp_at_tail_call;
    /** A runtime may have replaced its return address by this, which is then as true. Or 0. */
    uint64_t redirected_pc;
    /** Read it with frame_saves(). */
    struct saves *saves;
    /** A runtime built it, so no call has shown its sp. */
    bool lacks_sp;
    /** It, or a frame further out, has the `unknown_source`. */
    bool is_unknown;

    /* Private to the recorder. */
    bool may_be_void;
    bool has_faulted;
    bool has_hindsight;
    /** Counts the calls of a run, from 1. It is 0 in a frame that made no call. */
    uint64_t call_number;
    uint64_t call_step;
    /** Where its part of the stack ends. */
    uint64_t entry_sp;
    /** The lowest sp from here out. */
    uint64_t lowest_sp;
    uint32_t depth;
    /** Of the chain from here out, and when it was given, or 0. See numbering.h. */
    uint32_t chain_number;
    uint32_t numbered_in;
    /** How many of the recording's own signals are being handled, from here out. */
    uint32_t signal_depth;
    /** The transfer in whose delay slot it was interrupted, or NULL. */
    const struct site *delayed;
    /* In the innermost frame of a suspended chain. See suspended.h. */
    struct true_frame *overwritten;
    uint64_t stack_hash;
};

/** The chain that a non-local jump or a context switch reaches. */
struct reached {
    /** It holds from this step on, at which the chain that jumps last began to run. */
    uint64_t since;
    struct true_frame frame;
    /** In a new context, what `frame` has as its caller. */
    struct true_frame root;
};

static inline const struct saves *frame_saves(const struct true_frame *frame)
{
    static const struct saves nothing;
    return frame->saves && frame->saves->owner == frame ? frame->saves : &nothing;
}

/** A frame that waits for a call has only its callee-saved registers. */
static inline bool frame_register(const struct arch *arch, const struct true_frame *frame,
                                  uint32_t number, uint64_t *value)
{
    if (frame->interrupted) {
        *value = frame->interrupted->value[number].low;
        return true;
    }
    for (size_t i = 0; i < arch->callee_saved_count; i++) {
        if (arch->callee_saved[i] == number) {
            *value = frame->registers[i];
            return true;
        }
    }
    return false;
}

static inline bool is_trampoline(const struct true_frame *frame)
{
    return frame->caller && frame->caller->interrupted;
}

/** Whether it holds `value` for the register `number`. A slot is a register, in the host's byte
 * order, or memory, in the guest's. */
static inline bool slot_holds(const struct arch *arch, const void *slot, uint32_t number,
                              uint64_t value)
{
    if (arch_register_size(arch, number) == sizeof(uint32_t))
        return load_word(slot, sizeof(uint32_t), arch->big_endian) == value;
    return load_word(slot, 8, false) == value || load_word(slot, 8, arch->big_endian) == value;
}
