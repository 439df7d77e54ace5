/* The snapshot's modules as the driver's process sees them: in its loader's lists, and as files. */
#pragma once

#include "emulated/library/driver.h"

/** Zero is valid. */
struct snapshot_modules {
    /** Both are NULL while none are shown. */
    const struct image *image;
    const struct memory_map *map;

    /* Private. */
    VECTOR(struct shown_module) shown;
    uint64_t changes;
    uint64_t removals;
};

/** Shows those that `map` has, in place of the last. It costs little if they are the same. */
void snapshot_modules_show(struct snapshot_modules *modules, struct driver *driver,
                           const struct image *image, const struct memory_map *map);
/** Call it before the image goes. */
void snapshot_modules_hide(struct snapshot_modules *modules);
void snapshot_modules_deinit(struct snapshot_modules *modules);

/** /proc/self/maps, with the snapshot's mappings around the driver's. */
void text_add_joint_maps(struct text *text, const struct snapshot_modules *modules,
                         struct driver *driver);

bool image_registers_frames(const struct image *image);
/** Gives the built-in libgcc what it is to pass to __register_frame(), for the map last shown. */
void snapshot_modules_list_frames(const struct snapshot_modules *modules, struct driver *driver);
