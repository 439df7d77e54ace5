/* Checks of the truth in compiled programs, whose unwind tables may be wrong. */
#pragma once

#include "helpers/report.h"

/**
 * The recorder follows the program to its end, `cfi` has the findings that are pinned for the
 * file's name and no others, and a stripped copy gets the same verdicts. `options` go to
 * `truestack run`. Returns the unstripped program's case.
 */
json_t *assert_sound(const char *program, const char *options);

/** The same for a program that a test has built, whose pins are those of NAME-ARCH. */
json_t *assert_sound_as(const char *name, const char *program, const char *options);

/** The truth and `cfi` both have these frames, as in "leaf, main, _start", at each such stop. */
void assert_frames(const char *program, const char *stop, const char *frames);

/** Runs each finding's replay command in a shell, to see it again. Returns how many there were. */
size_t assert_replays(struct run run);

/** The runs have the same cases, with the same status and the same findings but for their counts.
 */
void assert_same_findings(struct run a, struct run b);
