/* The image for one function of a library: a caller, the scenario's functions, and the library. */
#pragma once

#include "emulated/library/library.h"
#include "harness/scenario/scenario.h"

struct library_call {
    struct call_spec spec;
    struct library library;
    /** The scenario's, with the caller and its stub first. The result of library_call_open(). */
    struct program program;
    /** The function's address in the guest. The result of library_call_load(). */
    uint64_t address;
};

/** Fill in `spec` and zero the rest. Deinit its `library` either way. */
bool library_call_open(struct library_call *call, const struct scenario *scenario,
                       struct error *error);

/** Adds the library and the arguments to an image that was built from `call->program`. */
bool library_call_load(struct library_call *call, struct image *image, struct error *error);
