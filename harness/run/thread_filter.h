/* --thread: the threads in which stops may lie. */
#pragma once

#include "emulated/guest/thread.h"
#include "emulated/synth/program.h"
#include "support/arena.h"
#include "support/error.h"
#include "support/map.h"

/** Set `names` and `name_count`, and zero the rest. With no names it lets everything through. */
struct thread_filter {
    /** Each is a thread's number or its name. */
    const struct name *names;
    size_t name_count;

    /* Private. */
    const struct thread_identity *last;
    bool allows_last;
    /** A copy of every identity that has been asked about, since the check outlasts the guest. */
    struct map seen;
    struct arena copies;
};

void thread_filter_deinit(struct thread_filter *filter);

/** `thread` is NULL in a stored core, whose one thread is always allowed. */
bool thread_filter_allows(struct thread_filter *filter, const struct thread_identity *thread);

/** Fails if a name is that of none of the threads that ran. */
bool thread_filter_check(const struct thread_filter *filter, struct error *error);
