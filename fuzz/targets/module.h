/* What the targets for linked files share. */
#pragma once

#include "emulated/image/image.h"

/** Aborts unless the module keeps the promises of its header. */
void check_module(const struct module *module);
