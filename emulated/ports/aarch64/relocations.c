/* The relocations that hand-written AArch64 code may need, from AAELF64. */
#include "emulated/ports/aarch64/aarch64.h"
#include "emulated/synth/relocation.h"

#include <elf.h>

enum {
    DISPLACEMENT = FITS_SIGNED | IS_ALIGNED,
};

static const struct relocation_kind relocations[] = {
    {R_AARCH64_ABS64, 8, FROM_ZERO, 0, 0, {{64, 0}}},
    {R_AARCH64_ABS32, 4, FROM_ZERO, FITS_SIGNED | FITS_UNSIGNED, 0, {{32, 0}}},
    {R_AARCH64_PREL64, 8, FROM_PLACE, 0, 0, {{64, 0}}},
    {R_AARCH64_PREL32, 4, FROM_PLACE, FITS_SIGNED, 0, {{32, 0}}},
    {R_AARCH64_CALL26, 4, FROM_PLACE, DISPLACEMENT | IS_BRANCH, 2, {{26, 0}}},
    {R_AARCH64_JUMP26, 4, FROM_PLACE, DISPLACEMENT | IS_BRANCH, 2, {{26, 0}}},
    {R_AARCH64_CONDBR19, 4, FROM_PLACE, DISPLACEMENT | IS_BRANCH, 2, {{19, 5}}},
    {R_AARCH64_TSTBR14, 4, FROM_PLACE, DISPLACEMENT | IS_BRANCH, 2, {{14, 5}}},
    {R_AARCH64_LD_PREL_LO19, 4, FROM_PLACE, DISPLACEMENT, 2, {{19, 5}}},
    {R_AARCH64_ADR_PREL_LO21, 4, FROM_PLACE, FITS_SIGNED, 0, {{2, 29}, {19, 5}}},
    {R_AARCH64_ADR_PREL_PG_HI21, 4, FROM_PAGE, FITS_SIGNED, 12, {{2, 29}, {19, 5}}},
    {R_AARCH64_ADD_ABS_LO12_NC, 4, FROM_ZERO, 0, 0, {{12, 10}}},
    {R_AARCH64_LDST8_ABS_LO12_NC, 4, FROM_ZERO, 0, 0, {{12, 10}}},
    {R_AARCH64_LDST16_ABS_LO12_NC, 4, FROM_ZERO, IS_ALIGNED, 1, {{11, 10}}},
    {R_AARCH64_LDST32_ABS_LO12_NC, 4, FROM_ZERO, IS_ALIGNED, 2, {{10, 10}}},
    {R_AARCH64_LDST64_ABS_LO12_NC, 4, FROM_ZERO, IS_ALIGNED, 3, {{9, 10}}},
    {R_AARCH64_LDST128_ABS_LO12_NC, 4, FROM_ZERO, IS_ALIGNED, 4, {{8, 10}}},
    {R_AARCH64_MOVW_UABS_G0, 4, FROM_ZERO, FITS_UNSIGNED, 0, {{16, 5}}},
    {R_AARCH64_MOVW_UABS_G0_NC, 4, FROM_ZERO, 0, 0, {{16, 5}}},
    {R_AARCH64_MOVW_UABS_G1, 4, FROM_ZERO, FITS_UNSIGNED, 16, {{16, 5}}},
    {R_AARCH64_MOVW_UABS_G1_NC, 4, FROM_ZERO, 0, 16, {{16, 5}}},
    {R_AARCH64_MOVW_UABS_G2, 4, FROM_ZERO, FITS_UNSIGNED, 32, {{16, 5}}},
    {R_AARCH64_MOVW_UABS_G2_NC, 4, FROM_ZERO, 0, 32, {{16, 5}}},
    {R_AARCH64_MOVW_UABS_G3, 4, FROM_ZERO, 0, 48, {{16, 5}}},
    {0},
};

const struct arch_assembly aarch64_assembly = {
    .triple = "aarch64-linux-gnu",
    .gnu_options = {"-march=armv8.5-a"}, // For signing and branch targets.
    .clang_options = {"-march=armv8.5-a"},
    .relocations = relocations,
};
