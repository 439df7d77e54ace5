/* The relocations that hand-written x86_64 code may need, from the System V psABI. */
#include "emulated/ports/x86_64/x86_64.h"
#include "emulated/synth/relocation.h"

#include <elf.h>

static const struct relocation_kind relocations[] = {
    {R_X86_64_64, 8, FROM_ZERO, 0, 0, {{64, 0}}},
    {R_X86_64_32, 4, FROM_ZERO, FITS_UNSIGNED, 0, {{32, 0}}},
    {R_X86_64_32S, 4, FROM_ZERO, FITS_SIGNED, 0, {{32, 0}}},
    {R_X86_64_PC64, 8, FROM_PLACE, 0, 0, {{64, 0}}},
    {R_X86_64_PC32, 4, FROM_PLACE, FITS_SIGNED, 0, {{32, 0}}},
    {R_X86_64_PC8, 1, FROM_PLACE, FITS_SIGNED, 0, {{8, 0}}},
    {R_X86_64_PLT32, 4, FROM_PLACE, FITS_SIGNED | IS_BRANCH, 0, {{32, 0}}},
    {0},
};

const struct arch_assembly x86_64_assembly = {
    .triple = "x86_64-linux-gnu",
    .branch_addends = {-4}, // A displacement counts from its own end.
    .relocations = relocations,
};
