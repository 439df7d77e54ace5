#include "emulated/arch/samples.h"

#include "emulated/ports/arm/arm.h"
#include "support/alloc.h"

static const char *const traps[] = {
    "arch: arm\n"
    "about: A return address into Thumb code is odd.\n"
    "functions:\n"
    "  main:  {calls: thumb}\n"
    "  thumb: {thumb: true, frame: sp, saves: 1, calls: arm}\n"
    "  arm:   {frame: sp, size: 4}\n",
    "arch: arm\n"
    "about: gcc and clang each have their own frame pointers, in each instruction set.\n"
    "functions:\n"
    "  main: {saves: 2, size: 8, calls: a}\n"
    "  a:    {saves: 2, size: 8, record: top, calls: b}\n"
    "  b:    {saves: 6, size: 8, thumb: true, calls: c}\n"
    "  c:    {saves: 6, size: 8, thumb: true, record: top}\n",
    "arch: arm\n"
    "about: These registers take two words, and DWARF numbers them from 264.\n"
    "functions:\n"
    "  main:  {saves: [d8, d15], calls: inner}\n"
    "  inner: {frame: sp, saves: [r4, r11, d8, d9, d15]}\n",
    "arch: arm\n"
    "about: Conditional returns, and a veneer.\n"
    "functions:\n"
    "  main: {calls: down}\n"
    "  down: {thumb: true, frame: sp, epilogues: 2, shrink_wrap: true, recurse: 2, calls: last}\n"
    "  last: {thumb: true, frame: sp, saves: 1, tail_call: leaf}\n"
    "  leaf: {frame: leaf}\n",
    "arch: arm\n"
    "about: Only the signal frame's CPSR tells that the interrupted code is Thumb.\n"
    "signal: {at: down, handler: handler}\n"
    "stop: handler.body\n"
    "functions:\n"
    "  main:    {calls: down}\n"
    "  down:    {thumb: true, saves: 2, recurse: 1}\n"
    "  handler: {thumb: true, frame: sp, saves: 2}\n",
    NULL,
};

static const struct snippet snippets[] = {
    // mov ip, lr; mov lr, #0; bx ip
    {LITERAL("\x0e\xc0\xa0\xe1\x00\xe0\xa0\xe3\x1c\xff\x2f\xe1"),
     .rules = LITERAL("\x42\x09\x0e\x0c")},
    // vpush {d8-d15}; add ip, sp, #4; vldm ip, {d8-d15}; vpop {d8-d15}; bx lr
    // gcc describes d8 as s16 and s17, and so on.
    {LITERAL("\x10\x8b\x2d\xed\x04\xc0\x8d\xe2\x10\x8b\x9c\xec\x10\x8b\xbd\xec\x1e\xff\x2f\xe1"),
     .rules =
         LITERAL("\x42\x0e\x40\x0a\x05\x50\x10\x05\x51\x0f\x05\x52\x0e\x05\x53\x0d\x05\x54\x0c"
                 "\x05\x55\x0b\x05\x56\x0a\x05\x57\x09\x05\x58\x08\x05\x59\x07\x05\x5a\x06"
                 "\x05\x5b\x05\x05\x5c\x04\x05\x5d\x03\x05\x5e\x02\x05\x5f\x01\x46\x0b\x0e\x00")},
    // sub sp, #8; vstr s16, [sp]; vmov s16, lr; vstr s17, [sp, #4]; vmov s17, lr; vpop {d8}; bx lr
    // For a while only half of d8 is saved.
    {LITERAL("\x08\xd0\x4d\xe2\x00\x8a\x8d\xed\x10\xea\x08\xee\x01\x8a\xcd\xed"
             "\x90\xea\x08\xee\x02\x8b\xbd\xec\x1e\xff\x2f\xe1"),
     .rules = LITERAL("\x42\x0e\x08\x42\x05\x50\x02\x44\x05\x51\x01\x44\x0e\x00\x08\x50\x08\x51"),
     .is_rare = true},
    // sub sp, #16; vstr s16, [sp, #12]; vstr s17, [sp]; add sp, #16; bx lr
    // The halves of d8 are saved apart.
    {LITERAL("\x10\xd0\x4d\xe2\x03\x8a\x8d\xed\x00\x8a\xcd\xed\x10\xd0\x8d\xe2\x1e\xff\x2f\xe1"),
     .rules = LITERAL("\x42\x0e\x10\x42\x05\x50\x01\x42\x05\x51\x04\x42\x0e\x00\x06\x50\x06\x51"),
     .is_rare = true},
    // push {r0-r3}; push {r4, lr}; pop {r4, lr}; add sp, #16; bx lr. As for variable arguments.
    {LITERAL("\x0f\x00\x2d\xe9\x10\x40\x2d\xe9\x10\x40\xbd\xe8\x10\xd0\x8d\xe2\x1e\xff\x2f\xe1"),
     .rules = LITERAL("\x42\x0e\x10\x42\x0e\x18\x84\x06\x8e\x05\x42\x0e\x10\xc4\xce\x42\x0e\x00")},
    // mov ip, sp; push {fp, ip, lr, pc}; sub fp, ip, #4; ldm sp, {fp, sp, pc}. An APCS frame.
    {LITERAL("\x0d\xc0\xa0\xe1\x00\xd8\x2d\xe9\x04\xb0\x4c\xe2\x00\xa8\x9d\xe8"),
     .rules = LITERAL("\x42\x0d\x0c\x42\x8b\x04\x8d\x03\x8e\x02\x42\x0c\x0b\x04")},
};

const struct arch_samples arm_samples = {
    .traps = traps,
    .snippets = snippets,
    .snippet_count = COUNT_OF(snippets),
    .repeat_odds = 6,
};
