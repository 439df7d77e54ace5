/* Fills in the addresses by which a program's functions refer to each other. */
#pragma once

#include "emulated/synth/unit.h"

/** `units` has one for each of the program's modules. */
bool link_units(struct unit *units, const struct plan *plan, struct error *error);
