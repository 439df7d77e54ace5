/* What was read of a core, by this process and by its workers. They see stand-ins for its data. */
#pragma once

#include "harness/capture/stand_ins.h"
#include "harness/damage/damage.h"
#include "harness/run/settings.h"
#include "harness/stored/memory.h"

enum {
    READ_LOG_LIMIT = 1 << 22
};

/** In shared memory. One process at a time writes to it. */
struct read_log {
    /** First, so that its functions can get from it to the rest. */
    struct capture_watcher watcher;
    const struct capture *watched;
    struct stand_ins *stand_ins;
    /** By mapping. */
    bool *has_stand_ins;

    /** For the caller: a hash of how the walks ended. */
    uint64_t outcome;
    bool registers[REGISTER_LIMIT];
    bool saw_dropped_register;
    bool has_overflowed;
    size_t count;
    struct span spans[READ_LOG_LIMIT];
};

/** `earlier` is a part of `whole` that was kept before, or NULL. */
struct read_log *read_log_create(const struct capture *whole, const struct capture *earlier,
                                 const struct settings *settings);
void read_log_destroy(struct read_log *log);

/** Forgets all but the bytes of `earlier`, and watches `capture`, which has the same mappings. */
void read_log_start(struct read_log *log, struct capture *capture, const struct capture *earlier);

/** Puts the spans in order of address, and joins those that touch. */
void read_log_tidy(struct read_log *log);
