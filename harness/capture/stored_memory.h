/* The modules and the address space of a stored core. */
#pragma once

#include "emulated/machine/gaps.h"
#include "harness/scenario/capture.h"

/** Reads the modules, and checks that they are the recorded ones. Deinit `image` either way. */
bool stored_image_load(struct image *image, const struct capture *capture, struct error *error);

struct stored_memory {
    /** First, so that its functions can get from it to the rest. */
    struct gaps gaps;
    const struct capture *capture;
    struct memory_map *map;
    /** Untouched pages for all readable mappings. Bytes are copied in as they are read. */
    uint8_t *room;
    size_t room_size;
};

/** Sets the functions of `gaps`. `memory` must not move afterwards. Deinit it either way. */
bool stored_memory_init(struct stored_memory *memory, const struct capture *capture,
                        const struct image *image, struct error *error);
void stored_memory_deinit(struct stored_memory *memory);

/** Whether `address` lies in one of the module's pages. */
bool module_spans(const struct module *module, uint64_t address);
