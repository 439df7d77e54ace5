#include "support/deadline.h"

#include <time.h>

static uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000 + (uint64_t)time.tv_nsec / 1000000;
}

void deadline_advance(struct deadline *deadline, uint64_t milliseconds)
{
    uint64_t time = now() + milliseconds;
    if (deadline->milliseconds == 0 || time < deadline->milliseconds)
        deadline->milliseconds = time;
}

bool deadline_has_passed(const struct deadline *deadline)
{
    return deadline && deadline->milliseconds && now() >= deadline->milliseconds;
}
