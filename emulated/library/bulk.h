/*
 * The host's half of memcpy() and memset() in unwinders/guest/runtime.c. Unicorn is slow to store,
 * and libgcc clears or copies a kilobyte or two for each frame.
 */
#pragma once

#include "emulated/engine/engine.h"

/** Zero it before use. */
struct bulk {
    struct engine *engine;
    /** Of the runtime's request. */
    uint64_t address;
    /** Only memory between these is touched. The guest does the rest itself. */
    uint64_t own_start;
    uint64_t own_end;
    size_t hook;
};

/** Does nothing if the image has no runtime. `bulk` must not move afterwards. */
bool bulk_init(struct bulk *bulk, struct engine *engine, uint64_t own_start, uint64_t own_end,
               struct error *error);
/** Call it before the engine's. */
void bulk_deinit(struct bulk *bulk);
