/* The kernel's struct user_regs_struct, and the FXSAVE area. */
#include "emulated/arch/core_notes.h"

#include "emulated/ports/x86_64/x86_64.h"
#include "support/alloc.h"

enum {
    ORIG_RAX = NO_REGISTER,
    FLAGS = NO_REGISTER,
    SEGMENT = NO_REGISTER,
    FS_BASE = CORE_THREAD_POINTER,
    GS_BASE = NO_REGISTER,
};

static const uint32_t words[] = {
    X86_64_R15, X86_64_R14, X86_64_R13, X86_64_R12, X86_64_RBP, X86_64_RBX, X86_64_R11,
    X86_64_R10, X86_64_R9,  X86_64_R8,  X86_64_RAX, X86_64_RCX, X86_64_RDX, X86_64_RSI,
    X86_64_RDI, ORIG_RAX,   X86_64_RIP, SEGMENT,    FLAGS,      X86_64_RSP, SEGMENT,
    FS_BASE,    GS_BASE,    SEGMENT,    SEGMENT,    SEGMENT,    SEGMENT,
};

static const struct opcode sets_frame_pointer[] = {
    {0xffffff, 0xe58948}, // mov %rsp, %rbp
    {0xffffff, 0xec8b48}, // the same, in its other encoding
    {0},
};

static const struct opcode restores_frame_pointer[] = {
    {0xff, 0x5d}, // pop %rbp
    {0xff, 0xc9}, // leave
    {0},
};

const struct arch_core_notes x86_64_core_notes = {
    .sets_frame_pointer = sets_frame_pointer,
    .restores_frame_pointer = restores_frame_pointer,
    .words = words,
    .word_count = COUNT_OF(words),
    .pc_word = 16,
    .vector_note_size = 512,
    .first_vector = X86_64_XMM0,
    .vector_count = 16,
    .vector_offset = 160,
    .vector_size = 16,
};
