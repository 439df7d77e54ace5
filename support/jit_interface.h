/* The list in which a process shows its generated code: "JIT Interface" in gdb's manual. */
#pragma once

#include <stdint.h>

#define JIT_DESCRIPTOR_NAME "__jit_debug_descriptor"
#define JIT_HOOK_NAME "__jit_debug_register_code"

enum {
    JIT_VERSION = 1
};

/* As they lie in a guest of 64 bits, in its byte order. */

struct jit_descriptor {
    uint32_t version;
    uint32_t action;
    uint64_t relevant_entry;
    uint64_t first_entry;
};

struct jit_entry {
    uint64_t next;
    uint64_t previous;
    /** An ELF file, whose sections have the addresses at which they are loaded. */
    uint64_t file;
    uint64_t file_size;
};
