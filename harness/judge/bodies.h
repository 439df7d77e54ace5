/* Steps from a prologue or an epilogue, for an unwinder whose tables describe only bodies. */
#pragma once

#include "harness/judge/walk_result.h"

/** Takes the faults of such steps out of the walk's `causes`, and sets `is_outside_body`. */
void set_aside_steps_outside_bodies(struct walk_result *judged);
