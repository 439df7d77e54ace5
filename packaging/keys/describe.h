/* The keys of a scenario, described from their tables for editors and for people. */
#pragma once

#include "harness/scenario/functions.h"
#include "harness/scenario/methods.h"
#include "harness/scenario/scenario.h"

#include <string.h>

/** These print to the standard output, and return false if that fails. */
bool print_schema(void);
bool print_markdown(void);

/** The keys of its value, or NULL. Those of `with` depend on the runtime. */
static inline const struct key *nested_keys(const struct key *key)
{
    return key->read == read_functions ? function_table() : key->keys;
}
