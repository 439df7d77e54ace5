/* What the builder tells the harness about each function: its place, its body and its tags. */
#pragma once

#include "emulated/synth/unit.h"

/** `units` has one for each of the image's modules. */
void notes_add(struct image *image, const struct unit *units);
