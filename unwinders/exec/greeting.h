/* A command's first line, which declares what a plug-in's descriptor does. */
#pragma once

#include "support/arena.h"
#include "support/error.h"

#include <truestack.h>

enum {
    /** It changes only if old commands cannot work. */
    PROTOCOL_VERSION = 1
};

/** Sets the members that `line` declares, with their strings in `arena`. */
bool greeting_parse(const char *line, struct arena *arena, struct truestack_unwinder *unwinder,
                    struct error *error);

/** A truestack_kind, or 0. */
uint32_t kind_by_name(const char *name);
