/* Writes Windows x64 unwind data into a file whose offsets are those of the image at `base`. */
#pragma once

#include "emulated/synth/seh.h"

/**
 * Adds every UNWIND_INFO to `file`, and the sorted RUNTIME_FUNCTION entries to `table`, which must
 * then go at the file's next multiple of `page_size`.
 */
void seh_write(struct seh *seh, uint64_t base, uint32_t page_size, struct bytes *file,
               struct bytes *table);
