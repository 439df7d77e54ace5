/* Generated ELF code that is `registered`: what the guest has in memory to show it. */
#pragma once

#include "emulated/synth/unit.h"

/** Whether this module has the list's head. */
bool jit_is_described_in(const struct unit *unit);
/* These add to the open section. */
void jit_add_hook(struct unit *unit);
void jit_add_descriptor(struct unit *unit);

/** Gives the module an entry, with a copy of its file. The process links it in while it is loaded.
 */
void jit_add_entry(struct image *image, struct module *module);
