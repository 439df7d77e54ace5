/* The reference walk over Azul's frames. */
#pragma once

#include "managed/walker.h"

/** The kinds of routine. */
enum {
    AZUL_INTERPRETED,
    AZUL_C1,
    AZUL_C2,
    AZUL_NATIVE,
    AZUL_ENTRY,
    AZUL_REGISTER_STUB,
};

enum {
    AZUL_WORD_SIZE = 8,
    AZUL_REGISTER_COUNT = 16,
};

struct azul_frame {
    uint64_t pc;
    uint64_t sp;
    /** Its pc is exact, rather than a return address. */
    bool is_interrupted;
    bool is_guess;
    /** A stub just below it has its registers. If not, they are those of the newest frame. */
    bool has_saved_registers;
    struct managed_routine routine;
    /** As it stands now, with the return address. */
    uint64_t size;
    /** Its prologue is over, and it has not been popped. */
    bool is_filled;
};

struct azul_cursor {
    const struct managed_walker *walker;
    const struct azul_steps *steps;
    struct truestack_walk *host;
    struct azul_frame frame;
    /** The newest frame, as native tables give it. */
    struct unwind_frame top;
    struct managed_circuit circuit;
    bool is_done;
    /** Why a function returned false. */
    const char *error;
};

/** The parts of a walk that a variant may replace. */
struct azul_steps {
    /** Sets the `size` and `is_filled` of a frame. `opcode` is 0 unless it is interrupted. */
    void (*measure)(struct azul_frame *frame, uint8_t opcode);
    /** Moves the cursor to the next Java frame, or marks it as done. */
    bool (*advance)(struct azul_cursor *cursor);
    /** Completes and reports an interpreted frame's local, whose slot, type and value are set. */
    bool (*report_tagged)(struct managed_visit *visit, struct truestack_local local, bool is_wide);
    /* As in `struct managed_visit`. The context is the cursor. */
    bool (*is_in_scope)(uint64_t bci, uint64_t start, uint64_t length);
    bool (*read_location)(const void *context, uint32_t location, uint64_t *word);
};

extern const struct azul_steps azul_steps;

/** The reference. A variant copies it, and replaces open() by a call to azul_walker_open(). */
extern const struct truestack_unwinder azul_unwinder;

/** A walk reports at most `limit` frames, which may be MANAGED_NO_LIMIT. `steps` must outlive it.
 */
const char *azul_walker_open(const struct truestack_target *target, const struct azul_steps *steps,
                             uint64_t limit, void **state);
