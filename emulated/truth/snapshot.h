/* One instant of a guest: what an unwinder may see, and beside it the truth. */
#pragma once

#include "emulated/guest/register_windows.h"
#include "emulated/truth/frame.h"
#include "emulated/truth/provenance.h"

struct snapshot {
    const struct arch *arch;
    const struct image *image;
    uint64_t pc;
    /** The pc that follows: it differs from pc + 4 in a delay slot. */
    uint64_t npc;
    /** That of the code at `pc`. See arch.mode_mask. */
    uint8_t mode;
    /** Counts the arrivals at this pc, from 1. */
    uint64_t visit;
    /** NULL until the guest has started a second. */
    const struct thread_identity *thread;
    const struct registers *registers;
    const struct memory_map *map;
    /** How many changes the journal had seen by this instant. */
    uint64_t moment;
    /** NULL if an execution gave the truth. */
    const struct provenance *provenance;

    /* Private. A stored core has no guest. */
    const struct guest *guest;
    uint64_t step;
    const struct true_frame *top;
    struct origin origin;
    uint64_t sp_before_load;
    /** Some register window may be missing from its save area. */
    bool may_lack_windows;
};

static inline uint64_t snapshot_sp(const struct snapshot *snapshot)
{
    return snapshot->registers->value[snapshot->arch->sp_register].low;
}

static inline const struct function_note *snapshot_note_at(const struct snapshot *snapshot,
                                                           uint64_t address)
{
    return image_note_at(snapshot->image, memory_module_at(snapshot->map, address), address);
}

/** True for a stored core of which nothing is known beyond the last true frame. */
static inline bool snapshot_is_open_ended(const struct snapshot *snapshot)
{
    return snapshot->provenance && snapshot->provenance->open_depth;
}

/** False if the truth is only what someone stated: pcs, sps, some registers and some methods. */
static inline bool snapshot_is_executed(const struct snapshot *snapshot)
{
    return !snapshot->provenance;
}

/** NULL if an execution gave the truth. */
static inline const struct stated_frame *snapshot_stated(const struct snapshot *snapshot,
                                                         const struct true_frame *frame)
{
    return snapshot->provenance
               ? &snapshot->provenance->frames[frame->caller ? frame->caller->depth : 0]
               : NULL;
}

static inline bool snapshot_lacks_sp(const struct snapshot *snapshot,
                                     const struct true_frame *frame)
{
    return frame->lacks_sp || (snapshot->provenance && snapshot_stated(snapshot, frame)->lacks_sp);
}

/** True where a live runtime's follower has lost the chain. */
static inline bool snapshot_is_unknown(const struct snapshot *snapshot)
{
    return snapshot->origin.source == &unknown_source ||
           (snapshot->top && snapshot->top->is_unknown);
}

/** What reports call its frames. */
static inline const char *snapshot_chain_name(const struct snapshot *snapshot)
{
    return snapshot->provenance ? "expected" : "true";
}

/** Gives the register window whose sp register is `sp`, if its save area is stale. */
static inline bool snapshot_window(const struct snapshot *snapshot, uint64_t sp,
                                   uint64_t window[WINDOW_SIZE])
{
    return snapshot->may_lack_windows &&
           snapshot->arch->register_windows->read(snapshot->guest, sp, window);
}

/** `pc` with the mode in which it has run, or else with the one that symbols give it. */
uint64_t snapshot_pointer_to(const struct snapshot *snapshot, uint64_t pc);

/** Gives the words that may differ from another moment of the same run. False if unknown. */
bool snapshot_changes_since(const struct snapshot *snapshot, uint64_t moment,
                            const struct change **changes, size_t *count);

/** True if some call before this instant had `address` as its resume address. */
bool snapshot_has_seen_call_to_resume_at(const struct snapshot *snapshot, uint64_t address);

struct truth_entry {
    const struct true_frame *frame;
    /* Private to truth_unjudged(), which fills them when it is first asked. */
    bool is_settled;
    uint32_t unjudged;
};

/** A true chain, innermost frame first. Zero is valid, and it may be filled again and again. */
struct truth {
    VECTOR(struct truth_entry) frames;
    struct true_frame innermost;
    /** Set it to have signal trampolines left out, unless one is frame 0. */
    bool hides_trampolines;
    /** Of the frames that truth_set_sp() has changed. */
    struct arena copies;
};

/** Inside a function that makes a non-local jump or a context switch, several chains are true. */
enum true_chain {
    /** The calls that led here. */
    CHAIN_OF_CALLS,
    /** As though the place that the jump reaches had called the function. */
    CHAIN_REACHED,
    /** In a retpoline: without the call that only makes the jump. */
    CHAIN_WITHOUT_DETOUR,
    CHAIN_COUNT,
};

/** Returns false if there is no such chain here. There is always a CHAIN_OF_CALLS. */
bool truth_collect(struct truth *truth, const struct snapshot *snapshot, enum true_chain which);
void truth_deinit(struct truth *truth);

/**
 * Where a callee pops arguments, its table cannot always know its caller's sp at the call. Says
 * whether `sp` is one of the others that are as true for that frame.
 */
bool truth_allows_sp(const struct truth *truth, const struct snapshot *snapshot, size_t index,
                     uint64_t sp);
/** Says whether a live runtime has made `pc` the frame's return address, in place of its own. */
bool truth_allows_pc(const struct snapshot *snapshot, const struct true_frame *frame, uint64_t pc);

/** Gives a frame such an sp, until the truth is collected again. */
void truth_set_sp(struct truth *truth, size_t index, uint64_t sp);

/**
 * The callee-saved registers of a frame whose values no unwinder can be expected to recover.
 * `snapshot` is the one that the truth was collected from, and must still be valid.
 */
uint32_t truth_unjudged(const struct truth *truth, const struct snapshot *snapshot, size_t index);

/** That of the code which the frame is in. */
const struct convention *snapshot_convention(const struct snapshot *snapshot,
                                             const struct true_frame *frame);
