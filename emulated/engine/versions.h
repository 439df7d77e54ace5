/* The versions of the libraries that run and decode the guest. */
#pragma once

#include "support/text.h"

/** Adds a line for each, such as "Unicorn 2.0.1". They are the loaded ones, not the headers'. */
void add_library_versions(struct text *text);
