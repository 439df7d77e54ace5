/*
 * Which of the guest's mappings Unicorn has. Its time for one change grows with the square of their
 * number, so it has all the code, but only some of the data. The rest is attached when it is met.
 */
#pragma once

#include "emulated/guest/memory.h"

struct instance;

enum {
    DATA_REGION_LIMIT = 192
};

/** Zero is valid. */
struct regions {
    struct mapping data[DATA_REGION_LIMIT];
    size_t data_count;
    /** For choosing which to take out. */
    uint64_t random;
};

/** `mapping` must be new to Unicorn. It may take the place of one that is not its neighbour. */
void regions_attach(struct regions *regions, struct instance *instance,
                    const struct mapping *mapping);
/** Does nothing to one that is not attached. `may_linger` is as for instance_unmap(). */
void regions_detach(struct regions *regions, struct instance *instance,
                    const struct mapping *mapping, bool may_linger);
/** `mapping` may be NULL. */
bool regions_lack(const struct regions *regions, const struct mapping *mapping);
