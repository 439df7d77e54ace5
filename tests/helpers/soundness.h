/* Checks that hold for any program, whether or not its unwind tables are right. */
#pragma once

#include "helpers/report.h"

/**
 * The recorder follows the program to its end, `cfi` is never to blame, and a stripped copy gets
 * the same verdicts. `options` go to `truestack run`. Returns the unstripped program's case.
 */
json_t *assert_sound(const char *program, const char *options);

/** The truth and `cfi` both have these frames, as in "leaf, main, _start", at each such stop. */
void assert_frames(const char *program, const char *stop, const char *frames);

/** Runs each finding's replay command in a shell, to see it again. Returns how many there were. */
size_t assert_replays(struct run run);
