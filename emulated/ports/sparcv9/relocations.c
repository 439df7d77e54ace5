/* The relocations that hand-written SPARC v9 code may need, from the Compliance Definition. */
#include "emulated/ports/sparcv9/sparcv9.h"
#include "emulated/synth/relocation.h"

#include <elf.h>

enum {
    BRANCH = FITS_SIGNED | IS_ALIGNED | IS_BRANCH,
};

static const struct relocation_kind relocations[] = {
    {R_SPARC_64, 8, FROM_ZERO, 0, 0, {{64, 0}}},
    {R_SPARC_UA64, 8, FROM_ZERO, 0, 0, {{64, 0}}},
    {R_SPARC_32, 4, FROM_ZERO, FITS_UNSIGNED, 0, {{32, 0}}},
    {R_SPARC_UA32, 4, FROM_ZERO, FITS_UNSIGNED, 0, {{32, 0}}},
    {R_SPARC_DISP64, 8, FROM_PLACE, 0, 0, {{64, 0}}},
    {R_SPARC_DISP32, 4, FROM_PLACE, FITS_SIGNED, 0, {{32, 0}}},
    {R_SPARC_WDISP30, 4, FROM_PLACE, BRANCH, 2, {{30, 0}}},
    {R_SPARC_WPLT30, 4, FROM_PLACE, BRANCH, 2, {{30, 0}}},
    {R_SPARC_WDISP22, 4, FROM_PLACE, BRANCH, 2, {{22, 0}}},
    {R_SPARC_WDISP19, 4, FROM_PLACE, BRANCH, 2, {{19, 0}}},
    {R_SPARC_WDISP16, 4, FROM_PLACE, BRANCH, 2, {{14, 0}, {2, 20}}},
    {R_SPARC_13, 4, FROM_ZERO, FITS_SIGNED, 0, {{13, 0}}},
    {R_SPARC_HI22, 4, FROM_ZERO, FITS_UNSIGNED, 10, {{22, 0}}},
    {R_SPARC_LO10, 4, FROM_ZERO, 0, 0, {{10, 0}}},
    {R_SPARC_HH22, 4, FROM_ZERO, 0, 42, {{22, 0}}},
    {R_SPARC_HM10, 4, FROM_ZERO, 0, 32, {{10, 0}}},
    {R_SPARC_LM22, 4, FROM_ZERO, 0, 10, {{22, 0}}},
    {R_SPARC_H44, 4, FROM_ZERO, FITS_UNSIGNED, 22, {{22, 0}}},
    {R_SPARC_M44, 4, FROM_ZERO, 0, 12, {{10, 0}}},
    {R_SPARC_L44, 4, FROM_ZERO, 0, 0, {{12, 0}}},
    {R_SPARC_PC22, 4, FROM_PLACE, FITS_SIGNED, 10, {{22, 0}}},
    {R_SPARC_PC10, 4, FROM_PLACE, 0, 0, {{10, 0}}},
    {0},
};

const struct arch_assembly sparcv9_assembly = {
    .triple = "sparc64-linux-gnu",
    .gnu_options = {"-Av9"},
    .relocations = relocations,
};
