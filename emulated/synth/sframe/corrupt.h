/* Corrupt SFrame entries: well enough formed to get past a parser's first checks. */
#pragma once

#include "emulated/arch/arch.h"
#include "support/bytes.h"

/** A table_writer's `corrupt`. */
void sframe_corrupt(struct bytes *entry, const struct arch *arch, const uint8_t *genes);
