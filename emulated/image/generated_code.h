/* The names of code that a guest has generated and run. */
#pragma once

#include "emulated/image/module.h"
#include "support/alloc.h"

/** Zero is valid. */
struct generated_code {
    /** In order of address. None overlaps another. */
    VECTOR(const struct symbol *) symbols;
};

/** It replaces any that it overlaps, and must outlive `code`. */
void generated_code_add(struct generated_code *code, const struct symbol *symbol);
/** NULL if none covers the address. */
const struct symbol *generated_code_at(const struct generated_code *code, uint64_t address);
