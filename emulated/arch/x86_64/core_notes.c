/* The kernel's struct user_regs_struct, and the FXSAVE area. */
#include "emulated/arch/core_notes.h"

#include "emulated/arch/x86_64/x86_64.h"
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

const struct arch_core_notes x86_64_core_notes = {
    .words = words,
    .word_count = COUNT_OF(words),
    .pc_word = 16,
    .vector_note_size = 512,
    .first_vector = X86_64_XMM0,
    .vector_count = 16,
    .vector_offset = 160,
    .vector_size = 16,
};
