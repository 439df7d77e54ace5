/* What a worker uses, together with the processes that its unwinder has started. */
#pragma once

#include "support/processes.h"

struct relative {
    pid_t pid;
    /** When it was last looked at. */
    uint64_t cpu_microseconds;
    /** When it was first looked at. */
    uint64_t inherited_bytes;
};

struct family {
    /** The worker is first. */
    VECTOR(struct relative) members;
};

struct usage {
    /** Since the last look. */
    uint64_t cpu_microseconds;
    /** Since the first look. */
    uint64_t grown_bytes;
    bool worker_is_asleep;
    /** No member is using a CPU or waiting for one. */
    bool is_idle;
};

void family_init(struct family *family, pid_t worker);
void family_deinit(struct family *family);

/** Finds out who the members are now. This is slow. */
void family_update(struct family *family);

struct usage family_look(struct family *family);
