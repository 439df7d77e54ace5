/* Where in an unwinder's own code a worker crashed. */
#pragma once

#include "support/printable.h"

#include <limits.h>
#include <stdint.h>

/** Both texts are "" if it is not known. */
struct crash_site {
    /** The host's library, and an address as that file has it. */
    char file[PATH_MAX];
    uint64_t address;
    /** For an unwinder inside the guest, its function and offset. */
    struct name_text in_guest;
};

/**
 * For a signal handler. Takes the innermost frame of this thread that is neither truestack's nor
 * the C library's, so that a failed assertion is put where it stands, and not in abort().
 */
void crash_site_note(struct crash_site *site);
