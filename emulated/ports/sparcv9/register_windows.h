/* SPARC's register windows. Unicorn's own trap at the first `save`, so we keep them. */
#pragma once

#include "emulated/engine/engine.h"
#include "emulated/guest/register_windows.h"

enum {
    /** Of eight windows, one is current and one is kept for traps. */
    RESIDENT_LIMIT = 6,
};

/** The callers' windows that have not been spilled. Each holds %l0-%l7 and %i0-%i7. */
struct windows {
    /** The slot that the next `save` fills; the slots form a ring. */
    uint64_t next;
    uint64_t count;
    /** In the guest's byte order, as their save areas will hold them. */
    uint64_t slots[RESIDENT_LIMIT][WINDOW_SIZE];
    /** Those that a signal could not spill, because their part of the stack is not mapped. */
    uint64_t stranded_count;
    struct {
        uint64_t sp;
        uint64_t registers[WINDOW_SIZE];
    } stranded[RESIDENT_LIMIT];
};

/* These three fail the current instruction, and return false, if a save area is not mapped. */

bool windows_save(struct engine *engine);
bool windows_restore(struct engine *engine);
/** Spills every window but the current one, as `flushw` does. */
bool windows_spill_callers(struct engine *engine);

/** Spills the callers' windows, as the kernel does before it delivers a signal. */
void windows_enter_kernel(struct engine *engine);
/** Spills the stranded windows, if the handler has made room for them. */
void windows_leave_kernel(struct engine *engine);
