#include "harness/host/watchdog.h"

#include "harness/host/family.h"
#include "support/child.h"

#include <stdio.h>

enum {
    TICK_MILLISECONDS = 5,
    /** How often to look at a worker whose beat changes at every tick, in ticks. */
    LIVELY_INTERVAL = 8,
    /** How often to look for new children of a worker that sleeps, in ticks. */
    CENSUS_INTERVAL = 64,
};

static const uint64_t memory_growth_limit = 2UL << 30;

struct watch {
    struct family family;
    uint64_t beat;
    /** On this beat. */
    uint64_t spent;
    uint64_t idle_ticks;
    /** In all. */
    uint64_t sleeping_ticks;
    /** Since the last look. */
    uint64_t unseen_ticks;
};

/** A family that seems idle may be waiting for a child that we have not met. */
static struct usage look(struct watch *watch)
{
    struct usage usage = family_look(&watch->family);
    watch->idle_ticks += usage.is_idle;
    watch->sleeping_ticks += usage.worker_is_asleep;
    bool is_power_of_two = (watch->idle_ticks & (watch->idle_ticks - 1)) == 0;
    if ((usage.is_idle && is_power_of_two) ||
        (usage.worker_is_asleep && watch->sleeping_ticks % CENSUS_INTERVAL == 0))
        family_update(&watch->family);
    // Look twice, as two that take turns can each be caught asleep.
    if (usage.is_idle) {
        struct usage again = family_look(&watch->family);
        usage.is_idle = again.is_idle;
        usage.cpu_microseconds += again.cpu_microseconds;
    }
    return usage;
}

static bool is_within_limits(struct watch *watch, const struct pulse *pulse)
{
    bool may_rest = watch->beat != UINT64_MAX && watch->spent == 0 && pulse->beat != watch->beat;
    if (may_rest && ++watch->unseen_ticks < LIVELY_INTERVAL) {
        watch->beat = pulse->beat;
        watch->idle_ticks = 0;
        return true;
    }
    struct usage usage = look(watch);
    uint64_t allowance = pulse->allowance;
    if (pulse->beat != watch->beat) {
        watch->beat = pulse->beat;
        watch->spent = watch->idle_ticks = 0;
    } else if (watch->unseen_ticks == 0) {
        // After a rest, the usage is of earlier beats too.
        watch->spent += usage.is_idle ? TICK_MILLISECONDS * 1000UL : usage.cpu_microseconds;
    }
    watch->unseen_ticks = 0;
    return watch->spent <= allowance && usage.grown_bytes <= memory_growth_limit;
}

bool watchdog_wait(pid_t worker, const struct pulse *pulse, int *status)
{
    struct watch watch = {.beat = UINT64_MAX};
    family_init(&watch.family, worker);
    bool is_sound = true;
    while (is_sound && !child_wait(worker, status, TICK_MILLISECONDS))
        is_sound = is_within_limits(&watch, pulse) && !deadline_has_passed(pulse->deadline);
    if (!is_sound)
        child_kill(worker);
    family_deinit(&watch.family);
    return is_sound;
}

struct complaint watchdog_complaint(uint64_t microseconds)
{
    struct complaint complaint;
    // Which of the two limits came first depends on the machine, and reports must not.
    snprintf(complaint.text, sizeof complaint.text,
             "passed the limit of time (%g s; see --timeout) or of memory (%lu GiB)",
             (double)microseconds / 1e6, memory_growth_limit >> 30);
    return complaint;
}
