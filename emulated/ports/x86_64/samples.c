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

static const struct snippet snippets[] = {
    // push %rax; pop %rax; ret
    {LITERAL("\x50\x58\xc3"), LITERAL("\x41\x0e\x10\x41\x0e\x08")},
    // pop %r11; push %r11; ret. The return address passes through a register.
    {LITERAL("\x41\x5b\x41\x53\xc3"), LITERAL("\x42\x0e\x00\x09\x10\x0b\x42\x0e\x08\x90\x01")},
    // mov %rbx, -8(%rsp); xor %ebx, %ebx; mov -8(%rsp), %rbx; ret. A save in the red zone.
    {LITERAL("\x48\x89\x5c\x24\xf8\x31\xdb\x48\x8b\x5c\x24\xf8\xc3"),
     LITERAL("\x45\x83\x02\x47\xc3")},
};

const struct arch_samples x86_64_samples = {
    .traps = traps,
    .snippets = snippets,
    .snippet_count = COUNT_OF(snippets),
    .repeat_odds = 4,
};
