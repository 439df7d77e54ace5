/* The dynamic loader's list of libraries, for a core that lists no mapped files. */
#pragma once

#include "emulated/core/core_file.h"

struct linked_object {
    const char *path;
    uint64_t load_bias;
    /** The address of its dynamic section. */
    uint64_t dynamic;
};

/** Gives at most `limit` of them, and none for a static program. */
const struct linked_object *link_map_read(const struct core_file *core,
                                          const struct module *program, struct arena *arena,
                                          size_t limit, size_t *count);
