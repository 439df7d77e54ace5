/* The modules that a guest maps for itself: its interpreter and its libraries. */
#pragma once

#include "emulated/image/image.h"

struct module_file {
    /** All of it, in a writable private mapping of the host's. */
    struct file_view view;
    const char *guest_path;
    /** Where to look for its debug file: its own path, or NULL, and what stands for /, or NULL. */
    const char *host_path;
    const char *root;
};

/**
 * For a file whose page at `offset` is mapped executable at `address`. Returns false unless that
 * is the code of an ELF file for this architecture.
 */
bool load_bias_of_code(const struct arch *arch, struct file_view file, uint64_t offset,
                       uint64_t address, uint64_t *bias);

/**
 * The module for an ELF file with that load bias. It is read and added only if the image does not
 * have it yet. Takes over the view, whether it succeeds or not.
 */
const struct module *image_mapped_module(struct image *image, const struct module_file *file,
                                         uint64_t bias, struct error *error);
