/* Starting one of our own guest programs under the real loader, for the sake of a user's library.
 */
#pragma once

#include "emulated/image/image.h"
#include "emulated/linux/launch.h"

struct preload {
    /** It sees the library and its dependencies, and lacks only an environment. */
    struct launch launch;
    /** The guest's path to the library. */
    const char *path;
};

/** `image` is our program's. It may get another interpreter, and owns the result's strings. */
struct preload preload_plan(struct image *image, const char *library);

/** `libraries` and `folders` are lists with colons. The library's own folder is searched first. */
void preload_set_environment(struct preload *preload, struct arena *arena, const char *libraries,
                             const char *folders);
