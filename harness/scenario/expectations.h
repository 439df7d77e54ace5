/* The `expect` and `known` keys of a scenario. Its functions must have been read already. */
#pragma once

#include "harness/scenario/scenario.h"
#include "harness/scenario/value.h"

/* These are `struct key` readers whose target is the scenario. */
bool read_expect(struct reader *reader, const struct node *value, void *target);
bool read_known(struct reader *reader, const struct node *value, void *target);
