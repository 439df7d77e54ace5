/* Puts an architecture's pieces together into a function, in the shape that its keys ask for. */
#pragma once

#include "emulated/synth/cfi.h"
#include "emulated/synth/unit.h"

/** A way out of a function's straight path, and back. */
struct excursion {
    struct label out;
    struct label back;
    /** The rules that hold at both. */
    struct cfi_mark rules;
};

/** A function in the making. */
struct composition {
    struct unit *unit;
    size_t position;
    /** A copy of the plan's, with the labels of this module. */
    struct frame frame;
    struct excursion before_prologue;
    struct excursion cold;
    /** In a PE module, the entry that the cold part is chained to; or SEH_NO_ENTRY. */
    size_t cold_parent;
    struct excursion pad;
    struct label outlined;
    /** Where its tail call leads, if that is in another mode; `frame.target` is then a veneer. */
    struct label beyond_veneer;
    bool has_veneer;
    struct label first_neighbour;
};

/** Adds a function, and its neighbours before it. */
bool compose_function(struct composition *composition, struct unit *unit, size_t position,
                      struct arena *arena, struct error *error);

/** Adds its cold part, what is outlined, and its veneer. */
void compose_distant_parts(struct composition *composition, struct arena *arena);
