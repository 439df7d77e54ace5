/* The guest's time, in nanoseconds. It passes only as the guest runs or sleeps. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MICROSECOND UINT64_C(1000)
#define SECOND UINT64_C(1000000000)
/** When each process starts, and the date of the files that it finds: 2020-01-01. */
#define START_DATE (1577836800 * SECOND)

enum {
    /** Slower, and a profiler's handler would outlast its interval. */
    INSTRUCTION_NANOSECONDS = 10,
    /** So that a loop that watches the clock soon ends. */
    CLOCK_READING_NANOSECONDS = 10000,
};

enum clock {
    CLOCK_OF_DATE,
    CLOCK_SINCE_START,
    CLOCK_OF_PROCESS,
    CLOCK_OF_THREAD,
    CLOCK_UNKNOWN,
};

/** What has passed besides instructions. */
struct clocks {
    uint64_t in_kernel;
    uint64_t idle;
};

struct process;

/** For one of Linux's `clockid_t`. */
enum clock clock_named(uint64_t id);
uint64_t clock_read(const struct process *process, enum clock clock);

/** Reads a `struct timespec`; a null address gives NO_TIMEOUT. Returns 0 or a failure(). */
uint64_t read_timeout(struct process *process, uint64_t address, uint64_t *nanoseconds);

/* Deadlines are on CLOCK_SINCE_START. Both keep NO_TIMEOUT. */
uint64_t deadline_after(const struct process *process, uint64_t timeout);
uint64_t deadline_at(const struct process *process, enum clock clock, uint64_t time);
