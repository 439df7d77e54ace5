/* The tables that a synthesised program has for one unwinder, unless its scenario says. */
#pragma once

#include "harness/host/unwinder.h"

/** As words of `unwind_info`: each format that it reads besides DWARF, in a version that it takes.
 */
uint64_t wanted_tables(const struct declaration *declares, const struct arch *arch);
