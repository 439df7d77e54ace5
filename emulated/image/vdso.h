/* The vDSO, which Linux maps into every process: an ELF library that is in no file. */
#pragma once

#include "emulated/image/image.h"

/** Sets `image->vdso`, unless its architecture has none. */
bool image_add_vdso(struct image *image, struct error *error);
