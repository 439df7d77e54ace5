#include "emulated/arch/arch.h"

#include <strings.h>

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
        if ((*arch)->win64 && (*arch)->pe_machine == machine)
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

uint32_t arch_register_by_dwarf_number(const struct arch *arch, uint64_t number)
{
    uint64_t own = number < REGISTER_LIMIT ? number : number - arch->vector_number_bias;
    return own < REGISTER_LIMIT && arch_dwarf_number(arch, (uint32_t)own) == number ? (uint32_t)own
                                                                                    : NO_REGISTER;
}

bool arch_register_varies(const struct arch *arch, uint32_t number)
{
    for (size_t i = arch_whole_count(arch); i < arch->callee_saved_count; i++)
        if (arch->callee_saved[i] == number)
            return false;
    return arch->registers[number].name && !arch->registers[number].is_constant;
}
