/* The kernel's struct user_regs_struct and struct __riscv_d_ext_state. */
#include "emulated/arch/core_notes.h"

#include "emulated/ports/riscv64/riscv64.h"
#include "support/alloc.h"

/** AT_HWCAP has a bit for each extension's letter. */
#define HAS(letter) (1U << ((letter) - 'A'))

// The pc, in the place of x0; then x1 to x31.
static const uint32_t words[] = {NO_REGISTER, 1,  2,  3,  4,  5,  6,  7,  8,  9,  10,
                                 11,          12, 13, 14, 15, 16, 17, 18, 19, 20, 21,
                                 22,          23, 24, 25, 26, 27, 28, 29, 30, 31};

static const struct opcode sets_frame_pointer[] = {
    {0xfffff, 0x10413}, // addi s0, sp, N
    {0xe01f, 0x0000},   // c.addi4spn s0, sp, N
    {0},
};

static const struct opcode restores_frame_pointer[] = {
    {0xfffff, 0x13403}, // ld s0, N(sp)
    {0xef83, 0x6402},   // c.ldsp s0, N(sp)
    {0},
};

const struct arch_core_notes riscv64_core_notes = {
    .sets_frame_pointer = sets_frame_pointer,
    .restores_frame_pointer = restores_frame_pointer,
    .words = words,
    .word_count = COUNT_OF(words),
    .pc_word = 0,
    .vector_note_size = 264,
    .first_vector = RISCV_F0,
    .vector_count = RISCV_REGISTER_COUNT,
    .vector_size = 8,
    .capabilities = HAS('I') | HAS('M') | HAS('A') | HAS('F') | HAS('D') | HAS('C'),
};
