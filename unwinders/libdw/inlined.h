/* The functions that DWARF says are running at an address, as eu-stack -i finds them. */
#pragma once

#include <libdwfl.h>
#include <truestack.h>

/** Reports them, innermost first, or none if there is no entry. False if the host refuses one. */
bool report_inlined(struct truestack_walk *walk, Dwfl *dwfl, Dwarf_Addr pc);
