/* Linked code as an ELF executable. */
#pragma once

#include "emulated/synth/emit.h"

/**
 * Fills the empty `file` with an executable that loads at `base` and starts at the first routine.
 * `routines` are in order of address. Returns the address of the code.
 */
uint64_t elf_write(struct bytes *file, uint64_t base, const struct code *code,
                   const struct routine *routines, size_t count);
