/* Plug-ins built for AFL++, and runs of `truestack fuzz --afl`. */
#pragma once

#include "helpers/test.h"

/** Builds hidden_defect_plugin.c outside the tree. `compiler` may begin with variables. */
const char *build_hidden_defect(const char *name, const char *compiler);

/** Runs `truestack fuzz --afl ARGUMENTS --out OUT`, and presses Ctrl-C once `sign` is a file. */
struct outcome fuzz_until(const char *arguments, const char *out, const char *sign);

/** A number from the statistics that one job's afl-fuzz left. */
double afl_statistic(const char *out, unsigned job, const char *name);

/** Fails if a process of a run in `out` is still alive after a short wait. */
void assert_nothing_runs_in(const char *out);
