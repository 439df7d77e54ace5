/* The steps of library_load(), for the files that share it. */
#pragma once

#include "emulated/library/library.h"

/** An address at which nothing is mapped, and which reports give as `name`. */
bool bind_to_nothing(struct library *library, const char *name, uint64_t *address,
                     struct error *error);

/** The address for one of the linkage's imports. A weak one that nothing defines is 0. */
bool bind_import(struct library *library, size_t symbol, uint64_t *address, struct error *error);

enum link_form {
    /** At the library's base, with its imports bound. */
    LINK_PROGRAM,
    LINK_SHARED,
};

/** Has the system's linker link an object or an archive. The result is in the library's arena. */
bool link_object(struct library *library, enum link_form form, struct file_view *file,
                 struct error *error);

/** Sets the module's `relocated`, and gives the image a thread with the library's variables. */
bool relocate(struct library *library, struct error *error);

/** Replaces each of the addresses, which are those of IFUNC resolvers, by what it returns. */
bool run_resolvers(struct library *library, uint64_t *addresses, size_t count, struct error *error);

/* dependencies.c */

/** Sets the library's `dependencies`, if it needs any and they can be had. */
void dependencies_load(struct library *library);
void dependencies_unload(struct library *library);
/** 0 unless one of them defines that import. */
uint64_t dependencies_find(const struct library *library, const char *name);
/** Adds their modules and memory, and gives the image their thread. There must be some. */
bool dependencies_add_to_image(struct library *library, struct error *error);
