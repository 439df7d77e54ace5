/* What a snapshot lacks if it comes from a stored core, and not from an execution. */
#pragma once

#include "emulated/arch/arch.h"

enum register_fate {
    REGISTER_KEPT,
    /** The core had it, so a walk that asks for it cannot be judged. */
    REGISTER_DROPPED,
    REGISTER_UNKNOWN,
};

struct gaps {
    /** Makes readable bytes present in their mapping. Returns false if some were dropped. */
    bool (*supply)(struct gaps *gaps, uint64_t address, size_t size);
    /** Called when an unwinder asks for a register. */
    enum register_fate (*register_fate)(struct gaps *gaps, uint32_t number);
    /** Set by a `supply` that fails, for whoever clears it beforehand. */
    bool has_missed;
    /** If not 0, nothing is known beyond the last true frame, and walks end at this depth. */
    size_t open_depth;
    /** What unwinders said of each frame's methods, or NULL, from the outermost frame in. */
    const struct source_note *const *sources;
    /** A sentence on who vouches for the true frames. */
    const char *provenance;
    /** The command that imports it again, but for the unwinder. */
    const char *remedy;
};
