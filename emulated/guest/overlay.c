#include "emulated/guest/overlay.h"

/** With a constant size, the copy needs no call. */
static void copy(void *to, const void *from, size_t size)
{
    if (size == OVERLAY_BLOCK_SIZE)
        memcpy(to, from, OVERLAY_BLOCK_SIZE);
    else
        memcpy(to, from, size);
}

bool overlay_add(struct overlay *overlay, const struct memory_map *map, uint64_t address,
                 const void *block)
{
    bool is_readable = true;
    for (size_t done = 0; done < OVERLAY_BLOCK_SIZE;) {
        const struct mapping *mapping = overlay->mapping;
        uint64_t start = address + done;
        if (!mapping || start < mapping->start || start >= mapping->end)
            mapping = overlay->mapping = memory_find(map, start);
        if (!mapping || !(mapping->access & ACCESS_WRITE))
            return false;
        struct overlay_piece *piece = &overlay->pieces[overlay->count++];
        uint8_t *place = mapping->bytes + (start - mapping->start);
        size_t size = OVERLAY_BLOCK_SIZE - done;
        size = size < mapping->end - start ? size : mapping->end - start;
        piece->place = place;
        piece->size = size;
        copy(piece->covered, place, size);
        copy(place, (const uint8_t *)block + done, size);
        is_readable &= (mapping->access & ACCESS_READ) != 0;
        done += size;
    }
    return is_readable;
}

void overlay_remove(struct overlay *overlay)
{
    while (overlay->count > 0) {
        const struct overlay_piece *piece = &overlay->pieces[--overlay->count];
        copy(piece->place, piece->covered, piece->size);
    }
    overlay->mapping = NULL;
}
