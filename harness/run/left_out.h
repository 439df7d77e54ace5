/* The stops that are not walked, because a frame has a tag that is left out. */
#pragma once

#include "harness/host/walk_loop.h"
#include "harness/run/settings.h"

/** By the unwinder or by --without. Then it is added to `tags`, unless that is NULL. */
bool tag_is_left_out(const struct settings *settings, const struct declaration *declares,
                     const char *tag, struct text *tags);

/** For each of the image's notes, whether it has such a tag. NULL if none has. The caller frees. */
bool *notes_left_out(const struct settings *settings, const struct declaration *declares,
                     const struct image *image, struct text *tags);

/** `notes` is from notes_left_out(). */
bool stop_is_left_out(const bool *notes, const struct stop *stop);
