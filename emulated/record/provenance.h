/* What stands behind a snapshot whose frames were stated, as a stored core's are, and not seen. */
#pragma once

#include "emulated/image/source_note.h"

enum register_fate {
    REGISTER_KEPT,
    /** The core had it, so a walk that asks for it cannot be judged. */
    REGISTER_DROPPED,
    REGISTER_UNKNOWN,
};

struct provenance {
    /** Called when an unwinder asks for a register. */
    enum register_fate (*register_fate)(const struct provenance *provenance, uint32_t number);
    /** If not 0, nothing is known beyond the last frame, and walks end at this depth. */
    size_t open_depth;
    /** What unwinders said of each frame's methods, or NULL, from the outermost frame in. */
    const struct source_note *const *sources;
    /** Sentences on who vouches for the frames. */
    const char *vouchers;
    /** The command that imports it again, but for the unwinder. */
    const char *remedy;
};
