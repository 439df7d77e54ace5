/* The `functions` key of a scenario. */
#pragma once

#include "harness/scenario/value.h"

/** Checks each function alone; program_check() checks how they fit together. */
bool read_functions(struct reader *reader, const struct node *node, struct program *program);
