/* What stands behind a snapshot whose frames were stated, as a stored core's are, and not seen. */
#pragma once

#include "emulated/image/source_note.h"

enum register_fate {
    REGISTER_KEPT,
    /** It reads as zero, which was seen to make no difference to this unwinder. */
    REGISTER_ZEROED,
    /** It reads as zero too, so a walk that asks for it and then goes wrong cannot be judged. */
    REGISTER_DROPPED,
    REGISTER_UNKNOWN,
};

struct stated_frame {
    /** What unwinders said of its methods, or NULL. */
    const struct source_note *source;
    /** Its true frame then has only the least sp that it can have. */
    bool lacks_sp;
};

struct provenance {
    /** Called when an unwinder asks for a register. */
    enum register_fate (*register_fate)(const struct provenance *provenance, uint32_t number,
                                        const char *unwinder);
    /** If not 0, nothing is known beyond the last frame, and walks end at this depth. */
    size_t open_depth;
    /** From the outermost frame in. */
    const struct stated_frame *frames;
    /** Sentences on who vouches for the frames. */
    const char *vouchers;
    /** The command that imports it again, but for the unwinder. */
    const char *remedy;
};
