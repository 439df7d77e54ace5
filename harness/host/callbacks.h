/* The functions that an unwinder calls during a walk. Private to the session. */
#pragma once

#include "harness/host/session.h"

/* Each of these fills its members of `walk`. */
void offer_reads(struct truestack_walk *walk);
/** `reports` is a set of truestack_reports. */
void offer_reports(struct truestack_walk *walk, uint32_t reports);

static inline struct session *session_of(struct truestack_walk *walk)
{
    return (struct session *)walk;
}

/** Makes `plain_stack` the undamaged part of the session's `stack` that has `address`. */
void session_see_stack_at(struct session *session, uint64_t address);

/** Counts a call that came after a abort. If they never end, the process exits. */
void session_refuse_call(struct session *session);

/** After a abort the answer is frozen, and every call fails so that the unwinder returns. */
static inline bool is_cut_off(struct session *session)
{
    if (session->answer->abort_reason == ABORT_NONE)
        return false;
    session_refuse_call(session);
    return true;
}

/** Returns false. */
bool pass_limit(struct answer *answer, const char *what);
