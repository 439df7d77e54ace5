#include "emulated/engine/regions.h"

#include "emulated/engine/instance.h"
#include "support/random.h"

#include <stdlib.h>

static struct instance_region region_of(const struct mapping *mapping)
{
    return (struct instance_region){mapping->start, mapping->end, mapping->access, mapping->bytes};
}

static bool is_data(const struct mapping *mapping)
{
    return mapping->access && !(mapping->access & ACCESS_EXECUTE);
}

/** `data_count` if it is not attached. */
static size_t index_of(const struct regions *regions, const struct mapping *mapping)
{
    size_t index = 0;
    while (index < regions->data_count && regions->data[index].start != mapping->start)
        index++;
    return index;
}

bool regions_lack(const struct regions *regions, const struct mapping *mapping)
{
    return mapping && is_data(mapping) && index_of(regions, mapping) == regions->data_count;
}

void regions_detach(struct regions *regions, struct instance *instance,
                    const struct mapping *mapping, bool may_linger)
{
    if (regions_lack(regions, mapping))
        return;
    instance_unmap(instance, region_of(mapping), may_linger);
    if (!is_data(mapping))
        return;
    size_t index = index_of(regions, mapping);
    regions->data[index] = regions->data[--regions->data_count];
}

/** At random, as a guest may go round them all. Unicorn may be half way through a neighbour. */
static const struct mapping *choose_to_leave(struct regions *regions, const struct mapping *coming)
{
    for (;;) {
        const struct mapping *old =
            &regions->data[next_random(&regions->random) % DATA_REGION_LIMIT];
        if (old->end != coming->start && old->start != coming->end)
            return old;
    }
}

void regions_attach(struct regions *regions, struct instance *instance,
                    const struct mapping *mapping)
{
    if (is_data(mapping) && regions->data_count == DATA_REGION_LIMIT)
        regions_detach(regions, instance, choose_to_leave(regions, mapping), false);
    // Unicorn refuses only a range that is in use.
    if (!instance_map(instance, region_of(mapping)))
        abort();
    if (is_data(mapping))
        regions->data[regions->data_count++] = *mapping;
}
