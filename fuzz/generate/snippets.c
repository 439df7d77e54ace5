/* Small functions that no shape makes, as machine code with the rules that are right for it. */
#include "fuzz/generate/draft.h"

#include <string.h>

struct literal {
    const char *bytes;
    size_t size;
};

#define LITERAL(text)                                                                              \
    {                                                                                              \
        text, sizeof(text) - 1                                                                     \
    }

static const struct snippet {
    const char *arch;
    struct literal code;
    struct literal rules;
} snippets[] = {
    // push %rax; pop %rax; ret
    {"x86_64", LITERAL("\x50\x58\xc3"), LITERAL("\x41\x0e\x10\x41\x0e\x08")},
    // pop %r11; push %r11; ret. The return address passes through a register.
    {"x86_64", LITERAL("\x41\x5b\x41\x53\xc3"),
     LITERAL("\x42\x0e\x00\x09\x10\x0b\x42\x0e\x08\x90\x01")},
    // mov %rbx, -8(%rsp); xor %ebx, %ebx; mov -8(%rsp), %rbx; ret. A save in the red zone.
    {"x86_64", LITERAL("\x48\x89\x5c\x24\xf8\x31\xdb\x48\x8b\x5c\x24\xf8\xc3"),
     LITERAL("\x45\x83\x02\x47\xc3")},
    // sub sp, sp, 16; add sp, sp, 16; ret
    {"aarch64", LITERAL("\xff\x43\x00\xd1\xff\x43\x00\x91\xc0\x03\x5f\xd6"),
     LITERAL("\x41\x0e\x10\x41\x0e\x00")},
    // mov x9, x30; mov x30, xzr; ret x9
    {"aarch64", LITERAL("\xe9\x03\x1e\xaa\xfe\x03\x1f\xaa\x20\x01\x5f\xd6"),
     LITERAL("\x41\x09\x1e\x09")},
    // mov x9, x19; mov x19, xzr; mov x19, x9; ret. A save in another register.
    {"aarch64", LITERAL("\xe9\x03\x13\xaa\xf3\x03\x1f\xaa\xf3\x03\x09\xaa\xc0\x03\x5f\xd6"),
     LITERAL("\x41\x09\x13\x09\x42\xd3")},
    // save %sp, -176, %sp; ret; restore
    {"sparcv9", LITERAL("\x9d\xe3\xbf\x50\x81\xc7\xe0\x08\x81\xe8\x00\x00"),
     LITERAL("\x41\x2d\x09\x0f\x1f\x0d\x1e")},
    // mov %o7, %g1; clr %o7; jmp %g1 + 8; nop
    {"sparcv9", LITERAL("\x82\x10\x00\x0f\x9e\x10\x00\x00\x81\xc0\x60\x08\x01\x00\x00\x00"),
     LITERAL("\x41\x09\x0f\x01")},
};

/** NULL if the architecture has none. */
static const struct snippet *choose_snippet(const struct arch *arch, uint8_t gene)
{
    const struct snippet *own[COUNT_OF(snippets)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(snippets); i++)
        if (strcmp(snippets[i].arch, arch->name) == 0)
            own[count++] = &snippets[i];
    return count ? own[gene % count] : NULL;
}

bool snippet_fits(const struct draft *draft, const struct member *member)
{
    // Each one returns, and the builder cannot make hand-written code end the run instead.
    return !member->is_under_noreturn_call && choose_snippet(draft->rules->arch, 0) &&
           rules_allow(draft->rules, "bytes_unwind_info");
}

void snippet_fill(struct draft *draft, struct member *member)
{
    const struct snippet *snippet = choose_snippet(draft->rules->arch, member->genes->variant);
    struct function *function = &member->function;
    function->machine_code = one_variant(draft->arena, snippet->code.bytes, snippet->code.size);
    function->rules = one_variant(draft->arena, snippet->rules.bytes, snippet->rules.size);
    function->unwind_info = UNWIND_INFO_BYTES;
}
