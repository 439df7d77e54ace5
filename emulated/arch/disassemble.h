/* Instructions as text, for listings and messages. */
#pragma once

#include "emulated/arch/arch.h"

struct disassembly {
    /** At least 1. */
    size_t size;
    /** Hex bytes where Capstone does not know the instruction. */
    char text[200];
};

/** `size` must be at least 1. */
struct disassembly disassemble(const struct arch *arch, const uint8_t *code, size_t size,
                               uint64_t address);
