#include "emulated/arch/samples.h"

#include "emulated/ports/aarch64/aarch64.h"
#include "support/alloc.h"

static const char *const traps[] = {
    "arch: aarch64\n"
    "functions:\n"
    "  main:  {sign: true, calls: inner}\n"
    "  inner: {sign: b, frame: sp, saves: 2}\n",
    "arch: aarch64\n"
    "functions:\n"
    "  main:  {record: top, size: 96, saves: 2, calls: spill}\n"
    "  spill: {frame: scalable, size: 40, saves: 3, calls: leaf}\n"
    "  leaf:  {frame: leaf}\n",
    NULL,
};

static const struct snippet snippets[] = {
    // sub sp, sp, 16; add sp, sp, 16; ret
    {LITERAL("\xff\x43\x00\xd1\xff\x43\x00\x91\xc0\x03\x5f\xd6"),
     .rules = LITERAL("\x41\x0e\x10\x41\x0e\x00")},
    // mov x9, x30; mov x30, xzr; ret x9
    {LITERAL("\xe9\x03\x1e\xaa\xfe\x03\x1f\xaa\x20\x01\x5f\xd6"),
     .rules = LITERAL("\x41\x09\x1e\x09")},
    // mov x9, x19; mov x19, xzr; mov x19, x9; ret. A save in another register.
    {LITERAL("\xe9\x03\x13\xaa\xf3\x03\x1f\xaa\xf3\x03\x09\xaa\xc0\x03\x5f\xd6"),
     .rules = LITERAL("\x41\x09\x13\x09\x42\xd3")},
    // add x0, sp, 32; fmov d31, x30; mov x30, xzr; fmov x30, d31; ret
    // The CFA is DW_OP_breg0 -32, and the return address is in the last register.
    {LITERAL("\xe0\x83\x00\x91\xdf\x03\x67\x9e\xfe\x03\x1f\xaa\xfe\x03\x66\x9e\xc0\x03\x5f\xd6"),
     .rules = LITERAL("\x41\x0f\x02\x70\x60\x41\x09\x1e\x5f\x42\xde"), .is_rare = true,
     .excludes_signals = true},
    // stp q8, q15, [sp, -32]!; change both; ldp; mov v0, v8; change d8; mov v8, v0; ret
    // The rules name the SVE registers.
    {LITERAL("\xe8\x3f\xbf\xad\x08\x10\x6e\x1e\x0f\x10\x60\x1e\xe8\x3f\xc1\xac\x00\x1d\xa8\x4e"
             "\x08\x10\x6e\x1e\x08\x1c\xa0\x4e\xc0\x03\x5f\xd6"),
     .rules =
         LITERAL("\x41\x0e\x20\x05\x68\x04\x05\x6f\x02\x43\x0e\x00\x06\x68\x06\x6f\x41\x09\x68\x60"
                 "\x42\x06\x68"),
     .is_rare = true},
    // fmov d0, d15; fmov d15, x30; fmov d15, d0; ret
    // d15 is undefined, as in code that will not return, and stays lost in the callers.
    {LITERAL("\xe0\x41\x60\x1e\xcf\x03\x67\x9e\x0f\x40\x60\x1e\xc0\x03\x5f\xd6"),
     .rules = LITERAL("\x07\x4f")},
    // pacm; paciasp; pacm; autiasp; ret, with DW_CFA_AARCH64_negate_ra_state_with_pc
    {LITERAL("\xff\x24\x03\xd5\x3f\x23\x03\xd5\xff\x24\x03\xd5\xbf\x23\x03\xd5\xc0\x03\x5f\xd6"),
     .rules = LITERAL("\x42\x2c\x42\x2c"), .is_rare = true, .signs = true},
    // The same, then paciasp; autiasp, with DW_CFA_AARCH64_set_ra_state
    {LITERAL("\xff\x24\x03\xd5\x3f\x23\x03\xd5\xff\x24\x03\xd5\xbf\x23\x03\xd5\x3f\x23\x03\xd5"
             "\xbf\x23\x03\xd5\xc0\x03\x5f\xd6"),
     .rules = LITERAL("\x42\x2b\x02\x7f\x42\x2b\x00\x00\x41\x2b\x01\x00\x41\x2b\x00\x00"),
     .is_rare = true, .signs = true},
    // paciasp; autiasp; ret, with an expression for RA_SIGN_STATE
    {LITERAL("\x3f\x23\x03\xd5\xbf\x23\x03\xd5\xc0\x03\x5f\xd6"),
     .rules = LITERAL("\x41\x16\x22\x01\x31\x41\x16\x22\x01\x30"), .is_rare = true, .signs = true},
    // add x9, x30, 4; pacibsp; sub x30, x9, 4; ret. DW_OP_AARCH64_operation signs x9 - 4.
    {LITERAL("\xc9\x13\x00\x91\x7f\x23\x03\xd5\x3e\x11\x00\xd1\xc0\x03\x5f\xd6"),
     .rules = LITERAL("\x42\x2d\x16\x1e\x05\x79\x7c\xea\x00\x01"), .is_rare = true, .signs = true},
};

const struct arch_samples aarch64_samples = {
    .traps = traps,
    .snippets = snippets,
    .snippet_count = COUNT_OF(snippets),
    .repeat_odds = 9,
};
