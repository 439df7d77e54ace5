/* SPARC's register windows. Of Unicorn's own, only the current one counts. */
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

/* These fail the current instruction, and return false, if a save area is not mapped. */

/** Must come before windows_save(). */
bool windows_make_room(struct engine *engine);
/** Must come before windows_restore(). */
bool windows_fill_caller(struct engine *engine);
/** Spills every window but the current one, as `flushw` does. */
bool windows_spill_callers(struct engine *engine);
/** Writes the current one to its save area too, as `ta 3` does. */
bool windows_spill_all(struct engine *engine);
/** Forgets all windows, and fills the current one from the save area at `sp`. */
bool windows_begin_at(struct engine *engine, uint64_t sp);

void windows_forget_callers(struct engine *engine);

/* These give every register of the new window its value, from the engine's `registers`. */
void windows_save(struct engine *engine);
void windows_restore(struct engine *engine);

/** Spills the callers' windows, as the kernel does before it delivers a signal. */
void windows_enter_kernel(struct engine *engine);
/** Spills the stranded windows, if the handler has made room for them. */
void windows_leave_kernel(struct engine *engine);
