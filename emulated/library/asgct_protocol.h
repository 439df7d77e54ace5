/* What the host shares with the agent in unwinders/asgct. Every member is a word of the guest's. */
#pragma once

#include "emulated/library/driver_protocol.h"

/** The agent's `truestack_handlers`. They are 0 until the VM is ready to be sampled. */
struct asgct_handlers {
    uint64_t sample;
    uint64_t fault;
};

/** As HotSpot's ASGCT_CallFrame. */
struct asgct_frame {
    /** In its low half, a bci or a negative code. */
    uint64_t line;
    uint64_t method_id;
};

enum {
    ASGCT_DEPTH = 1 << 16
};

/** It lies at DRIVER_FRAMES, where only the copy of the process that takes a sample has memory. */
struct asgct_sample {
    /** Signed: a number of frames, or an error code. */
    uint64_t count;
    struct asgct_frame frames[ASGCT_DEPTH];
};
