/* Terms that add nothing to a DWARF expression, if their operators are evaluated rightly. */
#pragma once

#include "emulated/synth/cfi_writer.h"

/** Adds to the top of the expression's stack a zero that takes the dialect's operators to find. */
void cfi_put_operator_terms(const struct cfi_writer *writer);
/** The same with the loads of the dialect. The top of the stack is the address of a word. */
void cfi_put_load_terms(const struct cfi_writer *writer);
