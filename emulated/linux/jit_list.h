/* Does what a JIT does when it registers code, or withdraws it. */
#pragma once

#include "emulated/guest/guest.h"

/** Links the entries of those modules that have a `jit_entry` and are loaded. */
void jit_list_update(struct guest *guest);
