/* The versions of the libraries that run and decode the guest. */
#pragma once

#include <stdio.h>

/** Writes a line for each, such as "Unicorn 2.0.1". They are the loaded ones, not the headers'. */
void print_library_versions(FILE *out);
