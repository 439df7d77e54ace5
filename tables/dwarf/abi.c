#include "tables/dwarf/abi.h"

#include "support/alloc.h"
#include "tables/dwarf/constants.h"

#include <string.h>

static const struct unwind_abi abis[] = {
    {
        .name = "x86_64",
        .word_size = 8,
        .sp_register = 7,
        .pc_register = 16,
        .sign_state_register = UNWIND_NO_REGISTER,
        // rbx, rbp, r12 to r15.
        .preserved = {{UNWIND_BITS(3, 3) | UNWIND_BITS(6, 6) | UNWIND_BITS(12, 15)}},
    },
    {
        .name = "aarch64",
        .word_size = 8,
        .sp_register = 31,
        .pc_register = 32,
        .sign_state_register = 34,
        // x19 to x29, the link register, the vector length; d8 to d15.
        .preserved = {{UNWIND_BITS(19, 30) | UNWIND_BITS(46, 46), UNWIND_BITS(72, 79)}},
        .extensions = UNWIND_AARCH64_EXTENSIONS,
    },
    {
        .name = "sparcv9",
        .big_endian = true,
        .word_size = 8,
        .sp_register = 14,
        .pc_register = UNWIND_NO_REGISTER,
        .sign_state_register = UNWIND_NO_REGISTER,
        .stack_bias = 2047,
        .return_offset = 8,
        // %l0 to %i7, which a leaf routine shares with its caller.
        .preserved = {{UNWIND_BITS(16, 31)}},
        .extensions = UNWIND_SPARC_EXTENSIONS,
    },
    {
        .name = "arm",
        .word_size = 4,
        .mode_mask = 1,
        .vector_number_bias = DW_ARM_D0 - UNWIND_FIRST_VECTOR,
        .sp_register = 13,
        .pc_register = 15,
        .sign_state_register = UNWIND_NO_REGISTER,
        // r4 to r11, the link register; d8 to d15.
        .preserved = {{UNWIND_BITS(4, 11) | UNWIND_BITS(14, 14), UNWIND_BITS(72, 79)}},
        .extensions = UNWIND_ARM_EXTENSIONS,
    },
};

const struct unwind_abi *unwind_abi_find(const char *arch)
{
    for (size_t i = 0; i < COUNT_OF(abis); i++) {
        if (strcmp(abis[i].name, arch) == 0)
            return &abis[i];
    }
    return NULL;
}

struct unwind_abi unwind_abi_of(struct unwind_facts facts)
{
    const struct unwind_abi *peculiar = unwind_abi_find(facts.arch);
    if (peculiar)
        return *peculiar;
    struct unwind_abi abi = {
        .name = facts.arch,
        .big_endian = facts.big_endian,
        .word_size = (uint8_t)facts.word_size,
        .sp_register = facts.sp_register,
        .pc_register = UNWIND_NO_REGISTER,
        .sign_state_register = UNWIND_NO_REGISTER,
    };
    for (size_t i = 0; i < facts.callee_saved_count; i++)
        unwind_set_add(&abi.preserved, facts.callee_saved[i]);
    if (facts.link_register != UNWIND_NO_REGISTER)
        unwind_set_add(&abi.preserved, facts.link_register);
    return abi;
}
