/* All the memory of a core's process: the core's own bytes, and those that it leaves to files. */
#pragma once

#include "harness/capture/inventory.h"
#include "support/file_view.h"

/** Zero is valid. Nothing is copied, so it costs the same for a core of any size. */
struct whole_memory {
    /** May be set first. What it could read stays readable, if only as bytes that were dropped. */
    const struct capture *earlier;
    VECTOR(struct capture_mapping) mappings;
    VECTOR(struct capture_run) runs;
    /** Files of data that the process had mapped, and the core lacks. */
    VECTOR(struct file_view) files;
};

/**
 * What is in neither the core nor a file cannot be read. The strings of the arguments and the
 * environment read as zeroes, so that they are not kept however widely an unwinder reads.
 */
void whole_memory_init(struct whole_memory *memory, const struct inventory *inventory);
void whole_memory_deinit(struct whole_memory *memory);
