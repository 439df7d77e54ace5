/* What is read alike from the sections of a module and of its debug file. */
#pragma once

#include "emulated/image/module.h"

#include <gelf.h>

/**
 * If `section` is compressed, replaces its contents by a plain copy, and a name such as
 * .zdebug_frame by .debug_frame. Returns false if that fails.
 */
bool elf_section_uncompress(struct section *section, struct arena *arena, Elf *elf,
                            Elf_Scn *handle);

/** Sets the module's build id if `notes`, which may be NULL, have one. */
void elf_read_build_id(struct module *module, struct arena *arena, Elf_Data *notes);
