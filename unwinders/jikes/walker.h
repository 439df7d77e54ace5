/* The reference walk over Jikes RVM's frames. */
#pragma once

#include "jikes/tables.h"
#include "managed/walker.h"

struct jikes_frame {
    uint64_t pc;
    uint64_t sp;
    /** Where its header is or, in a prologue or an epilogue, belongs. */
    uint64_t fp;
    /** Its caller's frame pointer. */
    uint64_t link;
    bool is_invisible;
    /** Its pc is exact, rather than a return address. */
    bool is_interrupted;
    bool is_guess;
    struct jikes_compiled_method method;
};

enum jikes_step {
    STEP_FOUND,
    STEP_END,
    STEP_FAILED,
};

struct jikes_browser {
    const struct managed_walker *walker;
    const struct jikes_steps *steps;
    struct truestack_walk *host;
    /** The thread's frame pointer, which names the newest frame that has a whole header. */
    uint64_t field;
    /** How many more steps may go down the stack: those past C frames can, and cycles must. */
    uint64_t descents;
};

/** The parts of a walk that a variant may replace. Those that read are false if that fails. */
struct jikes_steps {
    /** From the word of a frame's header that holds it. */
    int64_t (*method_id)(uint64_t word);
    /** Sets the `fp` and the `link` of an interrupted frame, which runs the method `id`. */
    bool (*place_frame)(const struct jikes_browser *browser, int64_t id, struct jikes_frame *frame);
    bool (*is_hidden)(const struct jikes_frame *frame);
    bool (*report_frame)(const struct jikes_browser *browser, const struct jikes_frame *frame);
    bool (*report_methods)(const struct jikes_browser *browser, const struct jikes_frame *frame);
    /** Replaces `inlining` by the entry that it names as its parent. */
    bool (*next_inlining)(const struct jikes_browser *browser, const struct jikes_frame *frame,
                          struct jikes_inlining *inlining);
    uint64_t (*local_address)(const struct jikes_frame *frame,
                              const struct jikes_variable *variable);
    /** Ends a walk that found all of `count` frames. */
    enum truestack_ending (*finish)(const struct jikes_browser *browser, uint64_t count);
};

/** Replaces `frame` by the next that is not hidden. */
enum jikes_step jikes_step_up(struct jikes_browser *browser, struct jikes_frame *frame);

extern const struct jikes_steps jikes_steps;

/** The reference. A variant copies it, and replaces open() by a call to jikes_walker_open(). */
extern const struct truestack_unwinder jikes_unwinder;

/** A walk reports at most `limit` frames, which may be MANAGED_NO_LIMIT. `steps` must outlive it.
 */
const char *jikes_walker_open(const struct truestack_target *target,
                              const struct jikes_steps *steps, uint64_t limit, void **state);
