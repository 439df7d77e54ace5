/* The system's assembler, run on one function's text. */
#pragma once

#include "emulated/arch/arch.h"
#include "emulated/synth/program.h"
#include "support/arena.h"

struct assembly {
    /** A relocatable ELF file, in the arena. */
    uint8_t *file;
    size_t size;
    /** After an ERROR_INPUT: how many errors the assembler found. */
    size_t complaint_count;
};

/**
 * Tries GNU as, then clang, within limits on time, memory and output. `source` has passed
 * asm_text_check(). The error is ERROR_UNSUPPORTED if neither is installed.
 */
bool assemble(struct assembly *assembly, const struct variant *source, const struct arch *arch,
              uint64_t mode, struct arena *arena, struct error *error);
