/* Where an architecture's libraries are, unless the user says. */
#pragma once

#include "emulated/arch/arch.h"
#include "support/arena.h"

/** NULL for the host's architecture. For another, where Debian puts its cross libraries. */
const char *default_sysroot(struct arena *arena, const struct arch *arch);
