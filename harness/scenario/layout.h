/* The `modules` and `stacks` keys of a scenario, and the steps that load and unload modules. */
#pragma once

#include "harness/scenario/keys.h"

extern const struct key module_keys[], stack_keys[], step_keys[];

/* Their target is a scenario. */
key_reader read_modules, read_stacks;
key_writer write_modules, write_stacks;

/** `{load: NAME}` or `{unload: NAME}`. */
bool read_module_step(struct reader *reader, const struct node *node, struct module_step *step);
