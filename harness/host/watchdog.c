#include "harness/host/watchdog.h"

#include "harness/host/child.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    TICK_MILLISECONDS = 5,
    /** In /proc/PID/stat, counted from the state, which follows the name. */
    RESIDENT_FIELD = 21,
};

static const uint64_t memory_growth_limit = 2UL << 30;

struct usage {
    uint64_t cpu_microseconds;
    uint64_t resident_bytes;
    bool is_asleep;
};

static struct usage usage_of(pid_t pid)
{
    struct usage usage = {0};
    clockid_t clock = 0;
    struct timespec time;
    if (clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &time) == 0)
        usage.cpu_microseconds = (uint64_t)time.tv_sec * 1000000 + (uint64_t)time.tv_nsec / 1000;

    char line[1024];
    snprintf(line, sizeof line, "/proc/%ld/stat", (long)pid);
    FILE *file = fopen(line, "re");
    const char *field = file && fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL;
    if (file)
        fclose(file);
    usage.is_asleep = field && (field[2] == 'S' || field[2] == 'T');
    for (int i = 0; field && i <= RESIDENT_FIELD; i++)
        field = strchr(field + 1, ' ');
    if (field)
        usage.resident_bytes = strtoul(field, NULL, 10) * (unsigned)getpagesize();
    return usage;
}

bool watchdog_wait(struct watchdog *watchdog, pid_t worker, const struct pulse *pulse, int *status)
{
    uint64_t beat = UINT64_MAX;
    uint64_t spent = 0;
    uint64_t inherited = 0;
    struct usage before = {0};
    while (!child_wait(worker, status, TICK_MILLISECONDS)) {
        struct usage now = usage_of(worker);
        uint64_t allowance = pulse->allowance;
        if (!inherited)
            inherited = now.resident_bytes;
        if (pulse->beat != beat) {
            watchdog->longest = spent > watchdog->longest ? spent : watchdog->longest;
            beat = pulse->beat;
            spent = 0;
        } else if (now.is_asleep) {
            spent += TICK_MILLISECONDS * 1000UL;
        } else if (now.cpu_microseconds > before.cpu_microseconds) {
            spent += now.cpu_microseconds - before.cpu_microseconds;
        }
        before = now;
        if (spent > allowance || now.resident_bytes > inherited + memory_growth_limit) {
            child_kill(worker);
            return false;
        }
    }
    return true;
}
