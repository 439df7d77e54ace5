/* The `modules` and `stacks` keys of a scenario, and the steps that load and unload modules. */
#pragma once

#include "harness/scenario/value.h"

bool read_modules(struct reader *reader, const struct node *node, struct program *program);
bool read_stacks(struct reader *reader, const struct node *node, struct program *program);

/** `{load: NAME}` or `{unload: NAME}`. */
bool read_module_step(struct reader *reader, const struct node *node, struct module_step *step);
