/*
 * The host's half of memcpy() and memset() in unwinders/guest/interposed.c. Unicorn is slow to
 * store, and libgcc clears or copies a kilobyte or two for each frame.
 */
#pragma once

#include "emulated/engine/engine.h"

/** Zero it before use. */
struct bulk {
    struct engine *engine;
    size_t hook;
};

/** It touches only the driver's own memory. `bulk` must not move afterwards. */
bool bulk_init(struct bulk *bulk, struct engine *engine, struct error *error);
/** Call it before the engine's. */
void bulk_deinit(struct bulk *bulk);
