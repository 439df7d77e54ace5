#include "emulated/arch/samples.h"

#include "emulated/ports/sparcv9/sparcv9.h"
#include "support/alloc.h"

static const char *const traps[] = {
    "arch: sparcv9\n"
    "windows: live\n"
    "functions:\n"
    "  main: {calls: down}\n"
    "  down: {recurse: 10}\n",
    "arch: sparcv9\n"
    "windows: live\n"
    "signal: {at: inner, handler: handler}\nstop: handler.body\n"
    "functions:\n"
    "  main:    {size: 32, saves: 2, calls: middle}\n"
    "  middle:  {frame: sp, size: 64, saves: 3, calls: inner}\n"
    "  inner:   {saves: 1, calls: leaf}\n"
    "  leaf:    {frame: leaf}\n"
    "  handler: {frame: sp, saves: 2}\n",
    NULL,
};

static const struct snippet snippets[] = {
    // save %sp, -176, %sp; ret; restore
    {LITERAL("\x9d\xe3\xbf\x50\x81\xc7\xe0\x08\x81\xe8\x00\x00"),
     .rules = LITERAL("\x41\x2d\x09\x0f\x1f\x0d\x1e")},
    // mov %o7, %g1; clr %o7; jmp %g1 + 8; nop
    {LITERAL("\x82\x10\x00\x0f\x9e\x10\x00\x00\x81\xc0\x60\x08\x01\x00\x00\x00"),
     .rules = LITERAL("\x41\x09\x0f\x01")},
    // retl; nop. %l7 is undefined, as in code that will not return, until a window gives it back.
    {LITERAL("\x81\xc3\xe0\x08\x01\x00\x00\x00"), .rules = LITERAL("\x07\x17")},
};

const struct arch_samples sparcv9_samples = {
    .traps = traps,
    .snippets = snippets,
    .snippet_count = COUNT_OF(snippets),
    .repeat_odds = 48,
};
