/*
 * afl-clang-fast leaves its runtime out of a shared library. truestack exports a stand-in, so that
 * an instrumented plug-in also loads where there is no fuzzer: to be reduced, or replayed.
 */
#pragma once

#include <stdbool.h>

/** Whether any instrumented code has been loaded into this process, or has run in it. */
bool afl_stand_in_was_used(void);
