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
     LITERAL("\x41\x0e\x10\x41\x0e\x00")},
    // mov x9, x30; mov x30, xzr; ret x9
    {LITERAL("\xe9\x03\x1e\xaa\xfe\x03\x1f\xaa\x20\x01\x5f\xd6"), LITERAL("\x41\x09\x1e\x09")},
    // mov x9, x19; mov x19, xzr; mov x19, x9; ret. A save in another register.
    {LITERAL("\xe9\x03\x13\xaa\xf3\x03\x1f\xaa\xf3\x03\x09\xaa\xc0\x03\x5f\xd6"),
     LITERAL("\x41\x09\x13\x09\x42\xd3")},
};

const struct arch_samples aarch64_samples = {
    .traps = traps,
    .snippets = snippets,
    .snippet_count = COUNT_OF(snippets),
    .repeat_odds = 9,
};
