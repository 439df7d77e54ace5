/* --module: the modules in which stops may lie. */
#pragma once

#include "emulated/image/image.h"
#include "support/alloc.h"

/** Set `names` and `name_count`, and zero the rest. With no names it lets everything through. */
struct module_filter {
    const char *const *names;
    size_t name_count;
    /** For each module of the image, as far as they have been asked about. */
    VECTOR(bool) is_named;
};

void module_filter_deinit(struct module_filter *filter);

/** `module` may be NULL. */
bool module_filter_allows(struct module_filter *filter, const struct image *image,
                          const struct module *module);

/** Fails if a name is that of none of the image's modules. */
bool module_filter_check(const struct module_filter *filter, const struct image *image,
                         struct error *error);

/** By its path, its file's name, its soname, or one of those without version and suffix. */
bool module_is_called(const struct module *module, const char *name);
