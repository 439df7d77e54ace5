/* Where an ELF file says that its libraries are. */
#pragma once

#include "support/arena.h"
#include "support/file_view.h"

struct library_search {
    /** It is a shared object, and no program. */
    bool is_library;
    /**
     * Its RPATH and RUNPATH, and the folders of its interpreter and of the libraries that it names
     * by a path. Each follows a colon.
     */
    const char *folders;
    /** Its DT_NEEDED, in the same way. */
    const char *needed;
};

/** A file that is damaged, or not ELF, is no library and names no folders. */
struct library_search library_search_read(struct arena *arena, struct file_view file);
