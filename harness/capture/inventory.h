/* The programs and libraries that a core's process had loaded, found on this machine. */
#pragma once

#include "harness/scenario/capture.h"

struct absent_module {
    /** As the process knew it. */
    const char *path;
    const char *why;
    uint64_t start;
    uint64_t end;
};

/** Set the first members and zero the rest. */
struct inventory {
    struct arena *arena;
    const struct core_file *core;
    const char *core_path;
    /** May be NULL if it has modules already. */
    const char *program_path;
    /** Where the process's files are, if not at their own paths. May be NULL. */
    const char *sysroot;

    /** All are `loaded`. */
    VECTOR(struct capture_module) modules;
    VECTOR(struct absent_module) absent;
    /** Why the file at `program_path` is not the core's program, or NULL. */
    const char *program_mismatch;
};

/**
 * Adds to the modules that it has already. Fails if the program cannot be read, or there are
 * too many. Deinit `inventory` either way.
 */
bool inventory_take(struct inventory *inventory, struct error *error);
void inventory_deinit(struct inventory *inventory);

/** Each returns NULL if there is none at `address`. */
const struct module *inventory_module_at(const struct inventory *inventory, uint64_t address);
const struct absent_module *inventory_absent_at(const struct inventory *inventory,
                                                uint64_t address);

/** What the process called the file that it had mapped at `address`, or NULL. */
const char *inventory_path_at(const struct inventory *inventory, uint64_t address);

/** Where a file that the process knew as `path` should be on this machine. */
const char *inventory_locate(const struct inventory *inventory, const char *path);
