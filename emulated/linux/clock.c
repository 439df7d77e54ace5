#include "emulated/linux/clock.h"

#include "emulated/linux/handlers.h"

enum {
    /** In a negative id, which is that of a CPU time. */
    CPU_CLOCK_IS_PER_THREAD = 4
};

enum clock clock_named(uint64_t id)
{
    static const enum clock clocks[] = {
        CLOCK_OF_DATE,     CLOCK_SINCE_START, CLOCK_OF_PROCESS,  CLOCK_OF_THREAD,
        CLOCK_SINCE_START, CLOCK_OF_DATE,     CLOCK_SINCE_START, CLOCK_SINCE_START,
        CLOCK_OF_DATE,     CLOCK_SINCE_START, CLOCK_UNKNOWN,     CLOCK_OF_DATE,
    };
    if ((int32_t)id < 0)
        return id & CPU_CLOCK_IS_PER_THREAD ? CLOCK_OF_THREAD : CLOCK_OF_PROCESS;
    return (uint32_t)id < COUNT_OF(clocks) ? clocks[(uint32_t)id] : CLOCK_UNKNOWN;
}

uint64_t clock_read(const struct process *process, enum clock clock)
{
    uint64_t running =
        process->guest.instruction_count * INSTRUCTION_NANOSECONDS + process->clocks.in_kernel;
    if (clock == CLOCK_OF_THREAD)
        return process->task->nanoseconds_run + running - process->scheduler.slice_began;
    if (clock == CLOCK_OF_PROCESS)
        return running;
    return running + process->clocks.idle + (clock == CLOCK_OF_DATE ? START_DATE : 0);
}

uint64_t read_timeout(struct process *process, uint64_t address, uint64_t *nanoseconds)
{
    uint64_t words[2] = {0};
    if (!copy_words_in(&process->engine, address, words, COUNT_OF(words)))
        return failure(GUEST_EFAULT);
    if ((int64_t)words[0] < 0 || words[1] >= SECOND)
        return failure(GUEST_EINVAL);
    *nanoseconds =
        !address || words[0] >= INT64_MAX / SECOND ? NO_TIMEOUT : words[0] * SECOND + words[1];
    return 0;
}

uint64_t deadline_after(const struct process *process, uint64_t timeout)
{
    uint64_t now = clock_read(process, CLOCK_SINCE_START);
    return timeout >= INT64_MAX - now ? NO_TIMEOUT : now + timeout;
}

uint64_t deadline_at(const struct process *process, enum clock clock, uint64_t time)
{
    uint64_t now = clock_read(process, clock);
    return time == NO_TIMEOUT ? time : deadline_after(process, time > now ? time - now : 0);
}
