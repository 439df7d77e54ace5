/* The built-in names for unwinders that the system has as shared libraries. */
#pragma once

#include "emulated/arch/arch.h"
#include "support/arena.h"

struct system_unwinder {
    const char *name;
    const char *soname;
    /** The Debian package that has it. */
    const char *package;
    const char *about;
    /** NULL if it cannot be told. */
    const char *(*read_version)(struct arena *arena, const char *path);
    /** The others read only EHABI there. */
    bool reads_dwarf_on_arm;
};

enum {
    SYSTEM_UNWINDER_COUNT = 3
};

extern const struct system_unwinder system_unwinders[SYSTEM_UNWINDER_COUNT];

/** For "NAME" or "NAME:PATH", or else NULL. `*place` is the path, or "". */
const struct system_unwinder *system_unwinder_of(const char *label, const char **place);

/** Its library under `root`, which stands for / or for a prefix. NULL if there is none. */
const char *system_unwinder_file(const struct system_unwinder *unwinder, struct arena *arena,
                                 const char *root, const struct arch *arch);
