/* .eh_frame and its search table, as the Linux Standard Base describes them. */
#pragma once

#include "emulated/synth/emit.h"

/** Where the sections begin in the file, which is loaded in one piece. */
struct eh_frame_places {
    size_t text;
    size_t header;
    size_t frames;
};

/** Adds .eh_frame_hdr and then .eh_frame to `file`, whose code is at offset `text`. */
struct eh_frame_places eh_frame_write(struct bytes *file, size_t text, const struct code *code,
                                      const struct routine *routines, size_t count);
