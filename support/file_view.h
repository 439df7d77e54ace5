/* A file of any size in memory, of which only the pages that are touched are read. */
#pragma once

#include "support/error.h"

#include <stddef.h>
#include <stdint.h>

/** Zero is a valid empty one. */
struct file_view {
    const uint8_t *bytes;
    size_t size;
};

/** Only for a regular file. On failure the view is empty. */
bool file_view_open(struct file_view *view, const char *path, struct error *error);
void file_view_close(struct file_view view);

/** True if the first KB of a file that is not empty matches a pattern of fnmatch(). */
bool file_view_begins_like(struct file_view file, const char *pattern);
