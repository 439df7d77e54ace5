/* Blocks written over guest memory for a while, and then taken off. Quicker than the journal. */
#pragma once

#include "emulated/guest/memory.h"

enum {
    OVERLAY_BLOCK_SIZE = 128,
    OVERLAY_BLOCK_LIMIT = 8,
};

/** Zero is valid. */
struct overlay {
    /** A block that straddles two mappings takes two. */
    struct overlay_piece {
        uint8_t *place;
        size_t size;
        uint8_t covered[OVERLAY_BLOCK_SIZE];
    } pieces[2 * OVERLAY_BLOCK_LIMIT];
    size_t count;
    /** Where the last block went, which is nearly always where the next goes. */
    const struct mapping *mapping;
};

/** Stops at a byte that is not writable. Returns true if the whole block can be read back. */
bool overlay_add(struct overlay *overlay, const struct memory_map *map, uint64_t address,
                 const void *block);

void overlay_remove(struct overlay *overlay);
