/* HotSpot's own AsyncGetCallTrace, called through the agent in unwinders/asgct. */
#pragma once

#include "harness/host/unwinder.h"

/** Where the guest finds the agent. */
#define ASGCT_AGENT_PATH "/guest/agent/libasgct.so"

/** Its walk() must be given a session's. */
extern const struct truestack_unwinder asgct_descriptor;

static inline bool is_asgct(const struct unwinder *unwinder)
{
    return unwinder->linked == &asgct_descriptor;
}
