/* From a label to an unwinder: a built-in one, or the user's own. */
#pragma once

#include "harness/host/unwinder.h"

#define JVM_REFERENCE_UNWINDER "hotspot"

/** Fills in all but `declares`, from "NAME", "NAME:OPTIONS", "PATH" or "PATH:OPTIONS". */
bool unwinder_find(struct unwinder *unwinder, struct arena *arena, const char *label,
                   struct error *error);

/** The built-in plug-ins, present or not, in order of name. */
struct built_in {
    const char *name;
    /** If it was not built, the Debian package that it needs; else NULL. */
    const char *needs;
    bool is_guest;
};
const struct built_in *unwinder_built_ins(struct arena *arena, size_t *count);
