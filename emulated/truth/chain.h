/* The true chain of calls, kept up to date as the guest runs. */
#pragma once

#include "emulated/truth/numbering.h"
#include "emulated/truth/outcome_log.h"
#include "emulated/truth/suspended.h"

enum {
    DEPTH_LIMIT = 250000,
    /** A function that loads an sp this far from its last may have moved to another stack. */
    STACK_SWITCH_DISTANCE = 4096,
};

/** A signal handler, as it stood when one of its calls returned. */
struct handler_place {
    struct origin origin;
    uint64_t entry_sp;
};

/** The part of struct chain that is each thread's own, while another runs. */
struct thread_chain {
    struct true_frame *top;
    struct origin origin;
    uint64_t entry_sp;
    uint64_t sp_before_load;
    uint64_t loaded_sp;
    uint64_t running_since;
};

struct chain {
    struct guest *guest;
    /** The caller of the running function, or NULL in the outermost one. */
    struct true_frame *top;

    /** The registers that a frame is made from, as thread_update_registers() takes them. */
    uint64_t frame_registers;

    /* Of the running function. */
    struct origin origin;
    /** Where its part of the stack ends: its caller's sp, if it has one. 0 until known. */
    uint64_t entry_sp;
    /** The sp from before it first loaded a new one, and the one that it last loaded. Else 0. */
    uint64_t sp_before_load;
    uint64_t loaded_sp;

    /** The number of the step that comes next, from 1. */
    uint64_t step;
    /** The step at which this chain last began to run. */
    uint64_t running_since;
    uint64_t call_count;
    bool is_too_deep;

    /** By number, less 1. The running thread, and any that has ended, has no frames here. */
    VECTOR(struct thread_chain) threads;
    /** Any thread may take one of these up. */
    struct suspended suspended;
    /** By a hash of pc and sp. */
    struct map handler_places;
    VECTOR(struct saves *) spare_saves;
    struct outcome_log log;
    /** Empty unless someone asks for numbers. */
    struct numbering numbering;
};

void chain_init(struct chain *chain, struct guest *guest);
void chain_deinit(struct chain *chain);

/** A frame of the running function, with the guest's present registers. It is in no chain yet. */
struct true_frame *chain_new_frame(const struct chain *chain, uint64_t pc, uint64_t sp);

/** The same for one that was interrupted, of which it keeps all the registers. */
struct true_frame *chain_new_interrupted_frame(const struct chain *chain, uint64_t pc,
                                               const struct registers *registers);

/** Makes `frame` the caller of the function that begins at `entry`. */
bool chain_push(struct chain *chain, struct true_frame *frame, uint64_t entry, struct error *error);

/** The frame's saves, to be changed through the journal. */
struct saves *chain_saves_of(struct chain *chain, struct true_frame *frame);

/** Says which function is now running, with the frames as they are. */
void chain_enter(struct chain *chain, struct origin origin, uint64_t entry_sp);

/** The running function is replaced by the one that begins at the guest's pc. */
void chain_tail_call(struct chain *chain, uint64_t entry_sp);

/** The running function has loaded the guest's sp in place of `old_sp`. */
void chain_note_sp_load(struct chain *chain, uint64_t old_sp);

/** Goes on in `frame`, which is in the running chain, and ends the calls inside it. */
void chain_unwind_to(struct chain *chain, struct true_frame *frame);

/**
 * Sets the running chain aside, with its function waiting after the instruction `from`. It takes up
 * the suspended one whose innermost frame is `other` or, if that is NULL, an empty one.
 */
bool chain_switch(struct chain *chain, const struct site *from, struct true_frame *other,
                  struct error *error);

/** Adds a thread, which begins in the running function with no caller. */
void chain_add_thread(struct chain *chain);
/** Call just before the guest's thread changes to the one numbered `next`. */
void chain_switch_thread(struct chain *chain, uint32_t next, bool has_old_ended);

/**
 * If `innermost` is another thread's top, that thread loses `frame` and its callers, which become a
 * suspended chain. Returns the innermost frame of the chain that `frame` is then in.
 */
struct true_frame *chain_take_from_thread(struct chain *chain, struct true_frame *innermost,
                                          struct true_frame *frame);

/** Call as a call returns to `frame`. If it is a handler's, a jump may come here at any time. */
void chain_note_handler_place(struct chain *chain, const struct true_frame *frame);
/** NULL if no call has returned to a handler there. */
const struct handler_place *chain_find_handler_place(const struct chain *chain, uint64_t pc,
                                                     uint64_t sp);

/** False if the frame's function has surely moved to another stack than it was called on. */
bool chain_is_on_entry_stack(const struct chain *chain, const struct true_frame *frame);

/** In it, nothing is handed out. */
static inline bool chain_is_in_first_pass(const struct chain *chain)
{
    return chain->log.file != NULL;
}

static inline bool chain_is_unknown(const struct chain *chain)
{
    return chain->origin.source == &unknown_source || (chain->top && chain->top->is_unknown);
}
