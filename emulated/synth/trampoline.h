/* The signal trampoline of a synthesised program. */
#pragma once

#include "emulated/arch/arch.h"
#include "emulated/synth/program.h"
#include "support/arena.h"

enum trampoline_table {
    /** Its rules recover every register of the interrupted frame. */
    TRAMPOLINE_CFI,
    TRAMPOLINE_NONE,
    /** Whatever a program linked with glibc has under Linux. */
    TRAMPOLINE_LINUX,
    TRAMPOLINE_TABLE_COUNT,
};

/** As scenarios spell them. Ends in NULL. */
extern const char *const trampoline_table_names[TRAMPOLINE_TABLE_COUNT + 1];

struct trampoline trampoline_make(struct arena *arena, const struct arch *arch,
                                  enum trampoline_table table);
