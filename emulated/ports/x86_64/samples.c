#include "emulated/arch/samples.h"

#include "emulated/ports/x86_64/x86_64.h"
#include "support/alloc.h"

static const char *const traps[] = {
    "arch: x86_64\n"
    "about: mov [rsp-8], rbx; xor ebx, ebx; mov rbx, [rsp-8]; ret\n"
    "functions:\n"
    "  main: {saves: [rbx], calls: red_zone}\n"
    "  red_zone:\n"
    "    bytes: 48 89 5c 24 f8 31 db 48 8b 5c 24 f8 c3\n"
    "    unwind_info: {bytes: 45 83 02 47 c3}\n",
    "arch: x86_64\n"
    "about: pop rdi; push rdi; ret\n"
    "functions:\n"
    "  main:  {calls: vfork}\n"
    "  vfork: {bytes: 5f 57 c3, unwind_info: {bytes: 41 0e 00 09 10 05 41 0e 08 90 01}}\n",
    NULL,
};

/** Adds the difference of a DW_OP_bregN and DW_OP_bregx N. */
#define ADD_ZERO(breg, number) breg "\x00\x92" number "\x00\x1c\x22"

static const struct snippet snippets[] = {
    // push %rax; pop %rax; ret
    {LITERAL("\x50\x58\xc3"), .rules = LITERAL("\x41\x0e\x10\x41\x0e\x08")},
    // pop %r11; push %r11; ret. The return address passes through a register.
    {LITERAL("\x41\x5b\x41\x53\xc3"),
     .rules = LITERAL("\x42\x0e\x00\x09\x10\x0b\x42\x0e\x08\x90\x01")},
    // mov %rbx, -8(%rsp); xor %ebx, %ebx; mov -8(%rsp), %rbx; ret. A save in the red zone.
    {LITERAL("\x48\x89\x5c\x24\xf8\x31\xdb\x48\x8b\x5c\x24\xf8\xc3"),
     .rules = LITERAL("\x45\x83\x02\x47\xc3")},
    // sub $0x208, %rsp; save rbx and r15 at the bottom, and clear them; pop both; add; ret
    // Their factored offsets have the bit that would be a sign.
    {LITERAL("\x48\x81\xec\x08\x02\x00\x00\x48\x89\x1c\x24\x4c\x89\x7c\x24\x08\x31\xdb\x45\x31"
             "\xff\x5b\x41\x5f\x48\x81\xc4\xf8\x01\x00\x00\xc3"),
     .rules =
         LITERAL("\x47\x0e\x90\x04\x44\x83\x42\x45\x05\x0f\x41\x46\x0e\x88\x04\xc3\x42\x0e\x80\x04"
                 "\xcf\x47\x0e\x08")},
    // sub $24, %rsp; movups %xmm6, (%rsp); add $24, %rsp; ret. gcc saves it under ms_abi.
    {LITERAL("\x48\x83\xec\x18\x0f\x11\x34\x24\x48\x83\xc4\x18\xc3"),
     .rules = LITERAL("\x44\x0e\x20\x44\x97\x04\x44\x0e\x08\xd7")},
    // lea 40(%rsp), %rax; mov %rbx, %rdx; xor %ebx, %ebx; mov %rdx, %rbx; ret
    // The CFA is DW_OP_breg0 -32.
    {LITERAL("\x48\x8d\x44\x24\x28\x48\x89\xda\x31\xdb\x48\x89\xd3\xc3"),
     .rules = LITERAL("\x45\x0f\x02\x70\x60\x43\x09\x03\x01\x45\xc3"), .is_rare = true},
    // nop; nop; ret. The CFA is far above the sp and then far below, and rsp has a rule.
    {LITERAL("\x90\x90\xc3"),
     .rules =
         LITERAL("\x0e\x90\x04\x90\x42\x14\x07\x41\x41\x13\xc1\x00\x2f\x10\x41\x15\x07\xbe\x7f"),
     .is_rare = true},
    // lea 8(%rsp), %rax; mov %rbx, %rax; xor %ebx, %ebx; mov %rax, %rbx; ret
    // Register 0 is restored to having no rule, and holds the CFA, and then rbx.
    {LITERAL("\x48\x8d\x44\x24\x08\x48\x89\xd8\x31\xdb\x48\x89\xc3\xc3"),
     .rules = LITERAL("\x07\x00\xc0\x45\x0c\x00\x00\x43\x0c\x07\x08\x09\x03\x00\x45\xc3")},
    // ret. The expression for the CFA reads every register.
    {LITERAL("\xc3"),
     // clang-format off
     .rules = LITERAL("\x0f\x79\x77\x08"
         ADD_ZERO("\x70", "\x00") ADD_ZERO("\x71", "\x01") ADD_ZERO("\x72", "\x02")
         ADD_ZERO("\x73", "\x03") ADD_ZERO("\x74", "\x04") ADD_ZERO("\x75", "\x05")
         ADD_ZERO("\x76", "\x06") ADD_ZERO("\x77", "\x07") ADD_ZERO("\x78", "\x08")
         ADD_ZERO("\x79", "\x09") ADD_ZERO("\x7a", "\x0a") ADD_ZERO("\x7b", "\x0b")
         ADD_ZERO("\x7c", "\x0c") ADD_ZERO("\x7d", "\x0d") ADD_ZERO("\x7e", "\x0e")
         ADD_ZERO("\x7f", "\x0f") ADD_ZERO("\x80", "\x10")),
     // clang-format on
     .is_rare = true},
    // xchg %r12, %r13; xchg %r12, %r13; ret
    {LITERAL("\x4d\x87\xe5\x4d\x87\xe5\xc3"),
     .rules = LITERAL("\x43\x09\x0c\x0d\x09\x0d\x0c\x43\xcc\xcd"), .is_rare = true},
    // push %rbx; xor %ebx, %ebx; pop %rbx; ret. The expression for rbx branches to its own start.
    {LITERAL("\x53\x31\xdb\x5b\xc3"),
     .rules =
         LITERAL("\x41\x0e\x10\x10\x03\x09\x38\x1c\x12\x77\x00\x2e\x28\xf7\xff\x43\x0e\x08\xc3"),
     .is_rare = true},
    // ret. The expression for the CFA branches to its own end.
    {LITERAL("\xc3"), .rules = LITERAL("\x0f\x06\x77\x08\x2f\x01\x00\x30"), .is_rare = true},
    // not %rbx; push %rbx; not %rbx; pop %rax; ret. rbx is put together from 1, 3 and 4 bytes.
    {LITERAL("\x48\xf7\xd3\x53\x48\xf7\xd3\x58\xc3"),
     .rules =
         LITERAL("\x43\x16\x03\x03\x73\x00\x20\x41\x0e\x10\x16\x03\x14\x77\x00\x94\x01\x77\x01\x94"
                 "\x03\x38\x24\x22\x77\x04\x94\x04\x08\x20\x24\x22\x20\x44\x0e\x08\xc3"),
     .is_rare = true},
};

const struct arch_samples x86_64_samples = {
    .traps = traps,
    .snippets = snippets,
    .snippet_count = COUNT_OF(snippets),
    .repeat_odds = 4,
};
