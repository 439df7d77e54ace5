/* How a generated program states its own call chain. The guest writes these and the test reads. */
#pragma once

#include <stdint.h>

/** A frame as it stands at one call. What the program cannot know is 0. */
struct stated_frame {
    /** The address of the next frame out, or 0 in the outermost. */
    uint64_t caller;
    uint64_t function;
    uint64_t pc;
    uint64_t sp;
    /** Non-zero if a signal stopped it. */
    uint64_t is_interrupted;
    /** How many of the C library's frames may lie between this one and its callee. */
    uint64_t library_frames;
};

/** The variable `statement`, which is true whenever checkpoint() is entered. */
struct statement {
    /** The address of the frame that calls checkpoint(). */
    uint64_t frame;
    uint64_t seed;
};
