/* An image as the public header presents it: the target, the modules and the mappings. */
#pragma once

#include "emulated/truth/snapshot.h"
#include "truestack.h"

enum {
    DESCRIPTOR_PATH_SIZE = 64
};

struct public_module {
    struct truestack_module public;
    const struct module *module;
    int descriptor;
    char path[DESCRIPTOR_PATH_SIZE];
    /** The same for its debug file. The user's path could hold anything, such as a newline. */
    int debug_descriptor;
    char debug_path[DESCRIPTOR_PATH_SIZE];
};

struct guest_view {
    const struct image *image;
    struct truestack_target target;
    /** One for each module that the image had at the last update. */
    struct public_module *modules;
    size_t module_count;
    uint32_t callee_saved[CALLEE_SAVED_LIMIT];
    /** For each DWARF number, 1 + its index in arch->callee_saved, or 0. */
    uint8_t callee_saved_slot[REGISTER_LIMIT];
    /** How many of the callee-saved registers have no upper half. They come first. */
    size_t narrow_count;
    bool has_register[REGISTER_LIMIT];
    /** Of all module files. Limits on an unwinder's work grow with it. */
    size_t total_size;
};

/** The modules' paths are good for as long as this process lives. Deinit `view` either way. */
bool guest_view_init(struct guest_view *view, const struct image *image, struct error *error);
/** Adds the modules that the image has gained. Call it before forking those who will see them. */
bool guest_view_update(struct guest_view *view, struct error *error);
void guest_view_deinit(struct guest_view *view);
