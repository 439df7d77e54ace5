/* What makes a unit a PE module: its unwind data, and the file around its sections. */
#pragma once

#include "emulated/synth/unit.h"

/** Ends the entries of a routine that has just been emitted, as its `unwind_info` asks. */
void pe_end_routine(struct unit *unit, const struct routine *routine);

/** In place of elf_finish(). elf_seal() then makes the build id. `entry` is 0 in a library. */
bool pe_finish(struct unit *unit, uint64_t entry, struct error *error);
