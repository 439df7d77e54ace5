/* Applying a row of call frame information to a frame, which gives its caller. */
#pragma once

#include "tables/dwarf/cfi.h"

struct unwind_memory {
    void *context;
    /** Copies guest bytes. Returns false if any of them cannot be read. */
    bool (*read)(void *context, uint64_t address, void *buffer, size_t length);
    /** Gives the SPARC window whose sp register is `sp`, if it is not spilled. May be NULL. */
    bool (*read_window)(void *context, uint64_t sp, uint64_t registers[CFI_WINDOW_COUNT]);
};

enum cfi_status {
    CFI_OK,
    /** The row says that the return address is undefined. */
    CFI_OUTERMOST,
    CFI_UNKNOWN_REGISTER,
    CFI_UNREADABLE,
    /** There is no rule for the CFA or the return address, or an expression is faulty. */
    CFI_BAD_RULE,
};

struct cfi_outcome {
    enum cfi_status status;
    /** The unknown register's number, or the unreadable address. */
    uint64_t culprit;
};

/** How a step came by its values. */
struct cfi_trail {
    /** 0 if the step failed before it was known. */
    uint64_t cfa;
    /** The columns that were read from memory, the return address's too, and from where. */
    struct unwind_set from_memory;
    uint64_t slots[CFI_COLUMN_LIMIT];
    /** The last address that the return address's rule read, in an expression too; or 0. */
    uint64_t return_slot;
    /** The registers whose rules could not be followed, and why one of them could not. */
    struct unwind_set lost;
    struct cfi_outcome loss;
};

/**
 * Fills `caller`, which must not be `frame`, if the status is CFI_OK, and `trail` in any case.
 *
 * The caller's pc is its resume address, or is exact if the row is a signal frame's. A register
 * with no rule keeps its value if the ABI preserves it, and is otherwise unknown. Only the CFA and
 * the return address can fail the step: any other register, the sp included, is just lost.
 */
struct cfi_outcome cfi_step(const struct cfi_row *row, const struct unwind_frame *frame,
                            const struct unwind_memory *memory, struct unwind_frame *caller,
                            struct cfi_trail *trail);
