/* .eh_frame and its search table, as the Linux Standard Base describes them. */
#pragma once

#include "emulated/synth/unit.h"

/** Adds .eh_frame_hdr, unless the dialect has none, and then .eh_frame, for code that has all been
 * placed. */
bool eh_frame_write(struct unit *unit, struct error *error);
