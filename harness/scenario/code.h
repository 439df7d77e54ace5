/* Code and tables written by hand: the values of `asm` and `bytes`. */
#pragma once

#include "harness/scenario/value.h"

/* Each takes one value, or a mapping by architecture. */

bool read_assembly(struct reader *reader, const struct node *node, struct variants *variants);
/** Pairs of hex digits, with any white space between pairs. */
bool read_hex(struct reader *reader, const struct node *node, struct variants *variants);
