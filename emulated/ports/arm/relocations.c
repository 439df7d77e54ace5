/* The relocations that hand-written ARM and Thumb code may need, from AAELF32. */
#include "emulated/ports/arm/arm.h"
#include "emulated/synth/relocation.h"
#include "support/bits.h"

#include <elf.h>

/** `b`, `bl` or `blx`. A call gets the form that suits its target's mode. */
static bool encode_arm_branch(uint64_t *bits, uint64_t offset)
{
    bool is_call = *bits >> 24 == 0xeb || *bits >> 28 == 0xf;
    uint64_t opcode = offset & ARM_THUMB ? 0xfa | (offset >> 1 & 1) : is_call ? 0xeb : *bits >> 24;
    *bits = opcode << 24 | (offset >> 2 & 0xffffff);
    return signed_bits((uint32_t)offset, 0, 26) == offset && offset % 4 != 2;
}

/** The same for Thumb, whose first halfword is the low one here. */
static bool encode_thumb_branch(uint64_t *bits, uint64_t offset)
{
    uint64_t links = *bits & 1U << 30;
    uint64_t keeps_mode = offset & ARM_THUMB;
    if (!keeps_mode)
        offset = (offset + 2) & ~UINT64_C(3); // `blx` counts from an aligned pc.
    uint64_t sign = offset >> 24 & 1;
    uint64_t j1 = (~offset >> 23 & 1) ^ sign;
    uint64_t j2 = (~offset >> 22 & 1) ^ sign;
    *bits = 0x8000f000 | links | j1 << 29 | keeps_mode << 28 | j2 << 27 |
            (offset >> 1 & 0x7ff) << 16 | sign << 10 | (offset >> 12 & 0x3ff);
    return signed_bits((uint32_t)offset, 0, 25) == offset;
}

// clang-format off
#define ARM_HALF {{12, 0}, {4, 16}}
#define THUMB_HALF {{8, 16}, {3, 28}, {1, 10}, {4, 0}}
/** It leaves out two bits that no addend needs. */
#define THUMB_OFFSET {{11, 16}, {11, 0}}
// clang-format on

enum {
    BRANCH = IS_BRANCH | HAS_OWN_ENCODING,
    THUMB_BRANCH = BRANCH | IN_SECOND_MODE,
    SHORT_BRANCH = FITS_SIGNED | IS_BRANCH | IN_SECOND_MODE,
};

static const struct relocation_kind relocations[] = {
    {R_ARM_ABS32, 4, FROM_ZERO, 0, 0, {{32, 0}}},
    {R_ARM_REL32, 4, FROM_PLACE, 0, 0, {{32, 0}}},
    {R_ARM_PREL31, 4, FROM_PLACE, FITS_SIGNED, 0, {{31, 0}}},
    {R_ARM_CALL, 4, FROM_PLACE, BRANCH | CHANGES_MODE, 2, {{24, 0}}},
    {R_ARM_JUMP24, 4, FROM_PLACE, BRANCH, 2, {{24, 0}}},
    {R_ARM_MOVW_ABS_NC, 4, FROM_ZERO, 0, 0, ARM_HALF},
    {R_ARM_MOVT_ABS, 4, FROM_ZERO, 0, 16, ARM_HALF},
    {R_ARM_MOVW_PREL_NC, 4, FROM_PLACE, 0, 0, ARM_HALF},
    {R_ARM_MOVT_PREL, 4, FROM_PLACE, 0, 16, ARM_HALF},
    // <elf.h> has older names for R_ARM_THM_CALL, R_ARM_THM_JUMP11 and R_ARM_THM_JUMP8.
    {R_ARM_THM_PC22, 4, FROM_PLACE, THUMB_BRANCH | CHANGES_MODE, 1, THUMB_OFFSET},
    {R_ARM_THM_JUMP24, 4, FROM_PLACE, THUMB_BRANCH, 1, THUMB_OFFSET},
    {R_ARM_THM_JUMP19,
     4,
     FROM_PLACE,
     SHORT_BRANCH,
     1,
     {{11, 16}, {6, 0}, {1, 29}, {1, 27}, {1, 10}}},
    {R_ARM_THM_PC11, 2, FROM_PLACE, SHORT_BRANCH, 1, {{11, 0}}},
    {R_ARM_THM_PC9, 2, FROM_PLACE, SHORT_BRANCH, 1, {{8, 0}}},
    {R_ARM_THM_MOVW_ABS_NC, 4, FROM_ZERO, 0, 0, THUMB_HALF},
    {R_ARM_THM_MOVT_ABS, 4, FROM_ZERO, 0, 16, THUMB_HALF},
    {R_ARM_THM_MOVW_PREL_NC, 4, FROM_PLACE, 0, 0, THUMB_HALF},
    {R_ARM_THM_MOVT_PREL, 4, FROM_PLACE, 0, 16, THUMB_HALF},
    {0},
};

const struct arch_assembly arm_assembly = {
    .triple = "arm-linux-gnueabihf",
    .gnu_options = {"-march=armv7-a", "-mfpu=neon-vfpv4"},
    .clang_options = {"-march=armv7-a", "-mfpu=neon-vfpv4"},
    .preludes = {".syntax unified; .arm;", ".syntax unified; .thumb;"},
    .branch_addends = {-8, -4},
    .encode_branch = {encode_arm_branch, encode_thumb_branch},
    .relocations = relocations,
};
