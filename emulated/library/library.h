/*
 * A shared or relocatable object, loaded into an image by a linker of our own.
 *
 * Its constructors do not run. An import is bound to a function of a module that the image already
 * has, or to one of a real library, or else to an address where nothing is mapped: see
 * image_import_at().
 */
#pragma once

#include "emulated/image/image.h"
#include "emulated/library/linkage.h"

enum {
    /** Below its base, a library takes this much for its imports and thread-local variables. */
    LIBRARY_RESERVED_BELOW = 104 << 20,
};

struct library {
    const char *path;
    struct linkage linkage;
    /** The linkage is that of the linker's output. */
    bool is_linked;
    /** Set it to the path of the binder's program, to have the libraries that it needs loaded. */
    const char *binder;
    /** The rest is set by library_load(). */
    struct image *image;
    struct module *module;

    /* Private. */
    uint64_t base;
    struct dependencies *dependencies;
    /** Added to an address that a user gives. */
    uint64_t address_bias;
    /** For each symbol, its address once it is known. */
    uint64_t *bindings;
    VECTOR(const char *) unbound;
    uint64_t stack_guard;
    struct arena arena;
};

/** Deinit `library` either way. */
bool library_open(struct library *library, const char *path, struct error *error);
/** The same, but an object or an archive is first linked into a shared library. */
bool library_open_shared(struct library *library, const char *path, struct error *error);
void library_deinit(struct library *library);

/**
 * Adds it to the image at `base`, relocated. The image does not need `library` afterwards. Only
 * the last library of an image may have unbound imports or thread-local variables.
 */
bool library_load(struct library *library, struct image *image, uint64_t base, struct error *error);

/** A pointer to a symbol of the modules that the image had before the library, or 0. */
uint64_t library_given(const struct library *library, const char *name);

/** A pointer to a symbol of its own. For an IFUNC, it is what the resolver chooses. */
bool library_find(struct library *library, const char *name, uint64_t *address,
                  struct error *error);

/** The code pointer for an address that objdump shows; in an object, that is an offset in .text. */
static inline uint64_t library_address(const struct library *library, uint64_t address)
{
    address += library->address_bias;
    return module_pointer_to(library->module, address);
}
