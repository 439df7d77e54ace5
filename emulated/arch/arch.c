#include "emulated/arch/arch.h"

#include <strings.h>

// clang-format off
#define EACH_ARCH(APPLY) \
    APPLY(arch_x86_64) \
    APPLY(arch_aarch64) \
    APPLY(arch_sparcv9) \
    APPLY(arch_riscv64) \
    /* A new one goes last. */
// clang-format on

#define DECLARATION(facts) extern const struct arch facts;
#define ELEMENT(facts) &(facts),

EACH_ARCH(DECLARATION)

const struct arch *const arches[] = {EACH_ARCH(ELEMENT) NULL};

const struct arch *arch_by_name(const char *name)
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        if (strcasecmp(name, (*arch)->name) == 0)
            return *arch;
        for (const char *const *alias = (*arch)->aliases; *alias; alias++)
            if (strcasecmp(name, *alias) == 0)
                return *arch;
    }
    return NULL;
}

const struct arch *arch_by_elf_machine(uint16_t machine)
{
    for (const struct arch *const *arch = arches; *arch; arch++)
        if ((*arch)->elf_machine == machine)
            return *arch;
    return NULL;
}

const struct arch *arch_by_pe_machine(uint16_t machine)
{
    for (const struct arch *const *arch = arches; *arch; arch++)
        if ((*arch)->windows && (*arch)->pe_machine == machine)
            return *arch;
    return NULL;
}

uint32_t arch_register_by_name(const struct arch *arch, const char *name)
{
    if (*name == '%')
        name++;
    for (uint32_t number = 0; number < REGISTER_LIMIT; number++)
        if (arch->registers[number].name && strcasecmp(name, arch->registers[number].name) == 0)
            return number;
    return NO_REGISTER;
}
