/* Separate debug files, of which only .debug_frame matters here. */
#pragma once

#include "emulated/image/module.h"

/**
 * Looks, where gdb and libdw do, for the debug file of the module that was read from `path`: by
 * build id and by .gnu_debuglink. `root` stands for /, and may be NULL.
 */
void module_find_debug_file(struct module *module, struct arena *arena, const char *path,
                            const char *root);

/**
 * If that file is the module's by its build id or CRC, and has a .debug_frame, sets `debug_path`,
 * adds the section and returns true.
 */
bool module_use_debug_file(struct module *module, struct arena *arena, const char *debug_path);

/** Where the debug file would be by the module's build id, or NULL if it has none. */
const char *module_build_id_path(const struct module *module, struct arena *arena,
                                 const char *root);

/** The file's name in .gnu_debuglink, or NULL. */
const char *module_debug_link(const struct module *module);
