/* The kernel's struct user_pt_regs and struct user_fpsimd_state. */
#include "emulated/arch/core_notes.h"

#include "emulated/ports/aarch64/aarch64.h"
#include "support/alloc.h"

#include <elf.h>

enum {
    CAPABILITY_FP = 1 << 0,
    CAPABILITY_ASIMD = 1 << 1,
    CAPABILITY_PACA = 1 << 30,
};

// x0 to x30, sp, pc and pstate.
static const uint32_t words[] = {0,  1,  2,  3,  4,  5,  6,  7,  8,           9,          10, 11,
                                 12, 13, 14, 15, 16, 17, 18, 19, 20,          21,         22, 23,
                                 24, 25, 26, 27, 28, 29, 30, 31, NO_REGISTER, NO_REGISTER};

static const struct opcode sets_frame_pointer[] = {
    {0xffc003ff, 0x910003fd}, // add x29, sp, #N
    {0},
};

static const struct opcode restores_frame_pointer[] = {
    {0xfe407fff, 0xa8407bfd}, // ldp x29, x30, [sp...]
    {0},
};

const struct arch_core_notes aarch64_core_notes = {
    .sets_frame_pointer = sets_frame_pointer,
    .restores_frame_pointer = restores_frame_pointer,
    .words = words,
    .word_count = COUNT_OF(words),
    .pc_word = 32,
    .vector_note_size = 528,
    .first_vector = AARCH64_V0,
    .vector_count = 32,
    .vector_size = 16,
    .thread_pointer_note = NT_ARM_TLS,
    .signing_mask_note = NT_ARM_PAC_MASK,
    .vector_length_note = NT_ARM_SVE,
    .vector_length_register = AARCH64_VG,
    .capabilities = CAPABILITY_FP | CAPABILITY_ASIMD | CAPABILITY_PACA,
};
