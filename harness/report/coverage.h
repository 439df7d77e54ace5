/* How much of a library's function a case ran, for the terminal. */
#pragma once

#include "support/text.h"

#include <jansson.h>
#include <stdbool.h>

/** `functions` is a case's "coverage". Unless `in_full`, long lists are cut. */
void add_coverage(struct text *text, const json_t *functions, bool in_full);
