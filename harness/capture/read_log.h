/* What was read of a core, by this process and by its workers. */
#pragma once

#include "harness/damage/damage.h"
#include "harness/stored/memory.h"

enum {
    READ_LOG_LIMIT = 1 << 22
};

/** In shared memory. One process at a time writes to it. */
struct read_log {
    struct capture_watcher watcher;
    bool registers[REGISTER_LIMIT];
    bool has_overflowed;
    size_t count;
    struct span spans[READ_LOG_LIMIT];
};

struct read_log *read_log_create(void);
void read_log_destroy(struct read_log *log);

void read_log_add(struct read_log *log, uint64_t start, uint64_t size);

/** Puts the spans in order of address, and joins those that touch. */
void read_log_tidy(struct read_log *log);
