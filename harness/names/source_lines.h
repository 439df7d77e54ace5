/* Files and lines, from DWARF. */
#pragma once

#include "emulated/image/module.h"
#include "support/map.h"
#include "support/printable.h"

/** The line tables of the modules that were asked about. Zero is valid. */
struct source_lines {
    struct map by_module;
};

void source_lines_deinit(struct source_lines *lines);

/** "file.c:12", with the file as the compiler was given it; or "" if nothing says. */
struct name_text source_line_at(struct source_lines *lines, const struct module *module,
                                uint64_t address);
