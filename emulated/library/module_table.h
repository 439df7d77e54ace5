/* The list of modules that the guest runtime answers from. unwinders/guest/runtime.c reads it. */
#pragma once

#include "emulated/engine/engine.h"

/** Lists the engine's own modules and those that `guest` has mapped, if it has the runtime. */
void module_table_write(struct engine *engine, const struct image *guest,
                        const struct memory_map *guest_map);
