/* Checks the function names in a scenario's `known` and `expect`, where the reader could not. */
#pragma once

#include "emulated/image/image.h"
#include "harness/scenario/scenario.h"

/** A runtime adds functions of its own, so only the built image can say which exist. */
bool expected_names_check(const struct scenario *scenario, const struct image *image,
                          struct error *error);
