/* Where the code of crt1.o, crti.o and crtbegin.o lies in a linked file, with or without symbols.
 */
#pragma once

#include "emulated/image/module_code.h"

/** Each is empty if the module has none. */
struct start_files {
    /** _init and _fini. */
    struct code_range init;
    struct code_range fini;
    /** All that they have in .text, which the linker keeps together. */
    struct code_range text;
    /** In a static program: the C library's archive, and whatever the linker took after it. */
    struct code_range c_library;
};

struct start_files start_files_of(const struct module *module);
