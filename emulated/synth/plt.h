/* A module's procedure linkage table, as GNU ld writes it. */
#pragma once

#include "emulated/synth/unit.h"

/** The label that this module's code calls for a function: its own, or that of its entry. */
struct label plt_way_to(struct unit *unit, size_t function);

/** Adds .got and .plt, if any entry has been asked for. No section may be open. */
void plt_write(struct unit *unit);
