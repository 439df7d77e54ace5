/* The notes of a core file: its threads, its auxiliary vector and its mapped files. */
#pragma once

#include "emulated/core/core_file.h"

struct core_note {
    const char *owner;
    uint32_t type;
    const uint8_t *bytes;
    size_t size;
};

/** Adds what the note says to `core`, or ignores it. Returns NULL, or the part that is damaged. */
const char *core_take_note(struct core_file *core, const struct core_note *note);
