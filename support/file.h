/* Whole files, in and out. */
#pragma once

#include "support/arena.h"
#include "support/error.h"

#include <stddef.h>
#include <stdint.h>

/** Reads a regular file of at most `limit` bytes. A NUL follows the contents. */
bool file_read(struct arena *arena, const char *path, size_t limit, uint8_t **bytes, size_t *size,
               struct error *error);

/** Replaces the file at `path` whole or not at all. A device or pipe is just written to. */
bool file_write(const char *path, const void *bytes, size_t size, struct error *error);

/** Writes all of `bytes`. On failure errno says why. */
bool write_fully(int descriptor, const void *bytes, size_t size);

/**
 * A path to `file` from the folder of `out`. It is absolute if `out` is NULL, or if they have only
 * / in common.
 */
const char *path_from(struct arena *arena, const char *out, const char *file);
