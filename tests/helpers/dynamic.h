/* Dynamically linked programs, from tests/programs/dynamic. */
#pragma once

#include "helpers/report.h"

/** Builds hosted.c and its libraries into a new folder, and gives the program's path. */
const char *build_hosted(const char *compiler, const char *library_flags,
                         const char *program_flags);

/**
 * Stops at the first visit to each instruction. The program must print what it prints natively or
 * under qemu-user, and cfi must never be blamed. Gives the case.
 */
json_t *assert_runs_as_on_witness(const char *arch, const char *program);

/** Each finding that blames a table must be in a function that matches one of the patterns. */
void assert_wrong_tables_only_in(json_t *report_case, const char *const *patterns);
