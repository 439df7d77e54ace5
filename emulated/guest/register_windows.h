/* What snapshots need from an architecture that has register windows. */
#pragma once

#include "emulated/guest/guest.h"
#include "emulated/guest/overlay.h"

/** A window must be the registers from callee_saved[0] up. */
struct arch_register_windows {
    /** Lays every window over its save area. Returns false if read() may yet give one. */
    bool (*flush)(const struct guest *guest, struct overlay *overlay);
    /** Gives the window whose sp register is `sp`, if snapshots lack it in its save area. */
    bool (*read)(const struct guest *guest, uint64_t sp, uint64_t window[WINDOW_SIZE]);
};
