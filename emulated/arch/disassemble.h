/* Instructions as text, for listings and messages. */
#pragma once

#include "emulated/arch/arch.h"

struct disassembly {
    /** At least 1. */
    size_t size;
    /** Hex bytes for an instruction that is not known. */
    char text[200];
    /** Its first word as Capstone 4 spells it, even under 5, unless the instruction is rare. */
    char stable_mnemonic[32];
};

/** `size` must be at least 1. `pointer` is the code's address with its mode. */
struct disassembly disassemble(const struct arch *arch, const uint8_t *code, size_t size,
                               uint64_t pointer);
