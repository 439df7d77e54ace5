#include "emulated/arch/samples.h"

#include "emulated/ports/riscv64/riscv64.h"
#include "support/alloc.h"

static const char *const traps[] = {
    "arch: riscv64\n"
    "functions:\n"
    "  main:  {saves: [fs0, fs11], calls: inner}\n"
    "  inner: {frame: sp, saves: [s0, s11, fs0, fs11]}\n",
    "arch: riscv64\n"
    "about: mv t1, ra; li ra, 0; jr t1\n"
    "functions:\n"
    "  main:  {calls: moves}\n"
    "  moves: {bytes: 06 83 81 40 02 83, unwind_info: {bytes: 41 09 01 06}}\n",
    "arch: riscv64\n"
    "about: A compressed prologue, and a c.jalr to the next function, which is not on a word.\n"
    "functions:\n"
    "  main: {calls: short}\n"
    "  short:\n"
    "    bytes: 41 11 06 e4 17 05 00 00 39 05 02 95 a2 60 41 01 82 80\n"
    "    unwind_info: {bytes: 41 0e 10 41 81 01 45 c1 41 0e 00}\n"
    "  next: {frame: leaf}\n",
    NULL,
};

static const struct snippet snippets[] = {
    // addi sp, sp, -16; addi sp, sp, 16; ret. All are compressed, and shift what follows by two.
    {LITERAL("\x41\x11\x41\x01\x82\x80"), .rules = LITERAL("\x41\x0e\x10\x41\x0e\x00")},
    // mv t1, ra; li ra, 0; jr t1
    {LITERAL("\x06\x83\x81\x40\x02\x83"), .rules = LITERAL("\x41\x09\x01\x06")},
    // fmv.x.d t1, fs0; fmv.d.x fs0, zero; fmv.d.x fs0, t1; ret. A save in another kind of register.
    {LITERAL("\x53\x03\x04\xe2\x53\x04\x00\xf2\x53\x04\x03\xf2\x82\x80"),
     .rules = LITERAL("\x42\x09\x28\x06\x44\xe8")},
    // nop; ret. fs11 is undefined, as in code that will not return, and stays lost in the callers.
    {LITERAL("\x01\x00\x82\x80"), .rules = LITERAL("\x07\x3b")},
    // addi t6, sp, 32; fmv.d ft11, fs11; fmv.d.x fs11, t6; fmv.d fs11, ft11; li t6, 0; ret
    // The CFA is DW_OP_breg31 -32. t6 is EXIT_MARK, which must not keep an address in the stack.
    {LITERAL("\x93\x0f\x01\x02\xd3\x8f\xbd\x23\xd3\x8d\x0f\xf2\xd3\x8d\xff\x23\x93\x0f\x00\x00"
             "\x67\x80\x00\x00"),
     .rules = LITERAL("\x42\x0f\x02\x8f\x60\x42\x09\x3b\x3f\x44\xfb\x0c\x02\x00"), .is_rare = true},
};

const struct arch_samples riscv64_samples = {
    .traps = traps,
    .snippets = snippets,
    .snippet_count = COUNT_OF(snippets),
    .repeat_odds = 16,
};
