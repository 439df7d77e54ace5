/* One of Maxine's frames, and the way from it to its caller. */
#pragma once

#include "managed/code_table.h"

/** The kinds of routine. */
enum {
    MAXINE_BASELINE,
    MAXINE_OPT,
    MAXINE_NATIVE,
    MAXINE_ENTRY,
    MAXINE_BASELINE_TO_OPT,
    MAXINE_OPT_TO_BASELINE,
};

struct maxine_frame {
    uint64_t pc;
    uint64_t sp;
    /** The register. Without windows, only baseline code and its adapters change it. 0 if unknown.
     */
    uint64_t fp;
    /** SPARC: %i7 of the window that it runs in. */
    uint64_t window_link;
    /** Its pc is exact, rather than a return address. */
    bool is_interrupted;
    bool is_guess;
    struct managed_routine routine;
};

struct maxine_exit {
    uint64_t caller_sp;
    /** Where the caller's pc and frame pointer are kept, or 0 for one that is in its register. */
    uint64_t return_slot;
    uint64_t fp_slot;
    /** SPARC: it has opened a window, so its caller's is at `caller_sp`. */
    bool has_window;
};

/** The address of bit 0 of its reference map. */
uint64_t maxine_lowest_slot(const struct truestack_walk *host, const struct maxine_frame *frame);

/** False if that takes code that cannot be read, or a frame pointer that is unknown. */
bool maxine_find_exit(struct truestack_walk *host, const struct maxine_frame *frame,
                      struct maxine_exit *exit);
