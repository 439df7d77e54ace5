/* The list in which a process shows its generated code: "JIT Interface" in gdb's manual. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define JIT_DESCRIPTOR_NAME "__jit_debug_descriptor"
#define JIT_HOOK_NAME "__jit_debug_register_code"

enum {
    JIT_VERSION = 1
};

/** Offsets and sizes in the guest. */
struct jit_layout {
    /* Of the descriptor, which begins with a version and an action of 32 bits each. */
    size_t first_entry;
    size_t descriptor_size;

    /* Of an entry. */
    size_t next;
    size_t previous;
    /** It points to an ELF file, whose sections have the addresses at which they are loaded. */
    size_t file;
    /** It has 64 bits, and is aligned. */
    size_t file_size;
    size_t entry_size;
};

static inline struct jit_layout jit_layout_of(size_t word_size)
{
    size_t file_size = (3 * word_size + sizeof(uint64_t) - 1) & -sizeof(uint64_t);
    return (struct jit_layout){
        .first_entry = 2 * sizeof(uint32_t) + word_size,
        .descriptor_size = 2 * sizeof(uint32_t) + 2 * word_size,
        .previous = word_size,
        .file = 2 * word_size,
        .file_size = file_size,
        .entry_size = file_size + sizeof(uint64_t),
    };
}
