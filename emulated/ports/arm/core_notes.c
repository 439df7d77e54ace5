/* The kernel's struct pt_regs and struct user_vfp. */
#include "emulated/arch/core_notes.h"

#include "emulated/ports/arm/arm.h"
#include "support/alloc.h"

#include <elf.h>

/** gdb reads the note of the vector registers only if these say how many there are. */
enum {
    CAPABILITY_VFP = 1 << 6,
    CAPABILITY_NEON = 1 << 12,
    CAPABILITY_VFPV3 = 1 << 13,
};

// r0 to r14, pc, cpsr and orig_r0.
static const uint32_t words[] = {0, 1,  2,  3,  4,  5,  6,           7,           8,
                                 9, 10, 11, 12, 13, 14, NO_REGISTER, CORE_STATUS, NO_REGISTER};

const struct arch_core_notes arm_core_notes = {
    .words = words,
    .word_count = COUNT_OF(words),
    .pc_word = ARM_PC,
    .status = ARM_CPSR_USER,
    .status_of_mode = ARM_CPSR_THUMB,
    .own_os_abi = ELFOSABI_ARM, // As gcore writes it.
    .vector_note = NT_ARM_VFP,
    .vector_note_size = 260,
    .first_vector = ARM_D0,
    .vector_count = ARM_DOUBLE_COUNT,
    .vector_size = 8,
    .capabilities = CAPABILITY_VFP | CAPABILITY_NEON | CAPABILITY_VFPV3,
};
