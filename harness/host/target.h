/* An architecture as the public header presents it. Mock hosts use this without the harness. */
#pragma once

#include "emulated/arch/arch.h"
#include "truestack.h"

/** It keeps `callee_saved`, which gets DWARF's numbers. */
static inline struct truestack_target target_of(const struct arch *arch,
                                                uint32_t callee_saved[CALLEE_SAVED_LIMIT])
{
    for (size_t i = 0; i < arch_whole_count(arch); i++)
        callee_saved[i] = arch_dwarf_number(arch, arch->callee_saved[i]);
    _Static_assert((int)NO_REGISTER == TRUESTACK_NO_REGISTER, "link_register is passed on as is");
    return (struct truestack_target){
        .size = sizeof(struct truestack_target),
        .arch = arch->name,
        .big_endian = arch->big_endian,
        .sp_register = arch->sp_register,
        .fp_register = arch->fp_register,
        .link_register = arch->link_register,
        .stack_bias = arch->stack_bias,
        .return_offset = arch->return_offset,
        .callee_saved = callee_saved,
        .callee_saved_count = arch_whole_count(arch),
        .record_offset = arch->record_offset,
        .word_size = arch->word_size,
        .mode_mask = arch->mode_mask,
    };
}
