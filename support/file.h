/* Whole files, in and out. */
#pragma once

#include "support/arena.h"
#include "support/error.h"

#include <stddef.h>
#include <stdint.h>

/** Reads a regular file of at most `limit` bytes. A NUL follows the contents. */
bool file_read(struct arena *arena, const char *path, size_t limit, uint8_t **bytes, size_t *size,
               struct error *error);

/** Without its line ending. NULL if the file cannot be read, or is over 1 MiB. */
const char *file_first_line(struct arena *arena, const char *path);

/** Where a write to a path goes, with its symbolic links followed. It need not exist. */
struct destination {
    const char *path;
    /** A device, a pipe or a descriptor such as /dev/stdout: it is added to, not replaced. */
    bool is_stream;
};
struct destination file_destination(struct arena *arena, const char *path);

/** Replaces the destination whole or not at all, and keeps its owner and mode. */
bool file_write(const char *path, const void *bytes, size_t size, struct error *error);

/** Says beforehand, and with no change, whether file_write() is allowed there. */
bool file_check_writable(const char *path, struct error *error);

/** file_write() in two steps, for files that belong together. Discard it in any case. */
struct staged_file {
    const char *path;
    /** Holds the new contents. NULL for a stream, and once they are in place. */
    const char *temporary;
};
bool file_stage(struct staged_file *file, struct arena *arena, const char *path, const void *bytes,
                size_t size, struct error *error);
bool file_commit(struct staged_file *file, struct error *error);
void file_discard(struct staged_file *file);

/** Writes all of `bytes`. On failure errno says why. */
bool write_fully(int descriptor, const void *bytes, size_t size);
