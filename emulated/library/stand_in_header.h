/* What unwinders are given in place of the .eh_frame_hdr that `gcc -static` leaves out. */
#pragma once

#include "emulated/library/driver.h"

void write_stand_in_header(const struct driver *driver, struct stand_in_header *header,
                           uint64_t eh_frame);

/**
 * Fills DRIVER_FDES, and returns how many it holds. In the real program libgcc would search a
 * sorted copy of the registered table, but a header's search table reaches only 2 GiB.
 */
size_t list_fdes(struct driver *driver, const struct module *module);
