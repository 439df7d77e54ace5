/* What a module's dynamic section says, as its file has it. */
#pragma once

#include "emulated/image/module.h"

/** The value of the first entry with that DT_ tag, without the load bias. 0 if there is none. */
uint64_t module_dynamic_value(const struct module *module, uint64_t tag);

/** NULL if it has none. */
const char *module_soname(const struct module *module);
