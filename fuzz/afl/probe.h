/* Tries one input in a child process, to learn what the target made of it. */
#pragma once

#include "fuzz/afl/input.h"

enum probe_end {
    /** The unwinder crashed or hung. */
    PROBE_DIED,
    PROBE_RETURNED,
    /** The program could not be checked, for the reason in `error`. */
    PROBE_FAILED,
    /** The deadline came first. */
    PROBE_CUT,
};

struct afl_probe {
    enum probe_end end;
    /** After a death: its wait status, or 0 for a hang. */
    int status;
    /** The plug-in, or a library under it, was built for AFL++. */
    bool is_instrumented;
    struct counts counts;
    struct suspect suspects[SUSPECT_LIMIT];
    size_t suspect_count;
    struct error error;
};

/** `deadline` may be NULL. */
void afl_probe(struct afl_probe *probe, const struct afl_decoder *decoder, const uint8_t *bytes,
               size_t size, const struct deadline *deadline);
