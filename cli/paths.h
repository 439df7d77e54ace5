/* From the paths that a user gave to the files that they stand for. */
#pragma once

#include "support/alloc.h"
#include "support/arena.h"
#include "support/error.h"

/** Stands for the folder of the bundled scenarios, as it does in a baseline. */
#define BUNDLED_PREFIX "truestack::"

/** Where a path from the command line leads: itself, unless it begins with BUNDLED_PREFIX. */
const char *path_expand(struct arena *arena, const char *path);

struct path_list {
    VECTOR(const char *) files;
};

/** Adds the path or, for a folder, the YAML files below it in order of name. None is an error. */
bool paths_add(struct path_list *list, struct arena *arena, const char *path, struct error *error);

/** Takes that file out of the list, under whatever names it is there. */
void paths_remove(struct path_list *list, const char *path);
