/* Questions about paths. */
#pragma once

#include "support/arena.h"

#include <stdbool.h>

/** Where `path` is if it was written in the file `neighbour`: a relative one starts beside it. */
const char *path_beside(struct arena *arena, const char *neighbour, const char *path);

/**
 * A path to `file` from the folder of `out`. It is absolute if `out` is NULL, or if they have only
 * / in common.
 */
const char *path_from(struct arena *arena, const char *out, const char *file);

/** The folder of the running program, with links followed. */
const char *program_folder(struct arena *arena);

/** $TMPDIR if that is an absolute path, or else /tmp. */
const char *temporary_folder(void);

/** By their text: the rest of `path`, which is empty or begins with a slash, or else NULL. */
const char *path_within(const char *path, const char *folder);
/** With links followed. False if either does not exist. */
bool is_in_folder(const char *path, const char *folder);

/** False if either does not exist. */
bool is_same_file(const char *a, const char *b);
bool is_open_on(int descriptor, const char *path);
