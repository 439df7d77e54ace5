/* The system calls that read a clock, or sleep. */
#include "emulated/linux/handlers.h"

enum {
    GUEST_TIMER_ABSTIME = 1,
    GUEST_RUSAGE_CHILDREN = -1,
    GUEST_RUSAGE_THREAD = 1,
};

static uint64_t now(struct process *process, enum clock clock)
{
    process->clocks.in_kernel += CLOCK_READING_NANOSECONDS;
    return clock_read(process, clock);
}

static bool is_clock(uint64_t id)
{
    return clock_named(id) != CLOCK_UNKNOWN;
}

uint64_t sys_clock_gettime(struct process *process, const uint64_t *args)
{
    uint64_t time = now(process, clock_named(args[0]));
    const uint64_t words[] = {time / SECOND, time % SECOND};
    return is_clock(args[0]) ? give_words(&process->engine, args[1], words, COUNT_OF(words), 0)
                             : failure(GUEST_EINVAL);
}

uint64_t sys_clock_getres(struct process *process, const uint64_t *args)
{
    const uint64_t words[] = {0, 1};
    if (!is_clock(args[0]))
        return failure(GUEST_EINVAL);
    return copy_words_out(&process->engine, args[1], words, 2) ? 0 : failure(GUEST_EFAULT);
}

uint64_t sys_gettimeofday(struct process *process, const uint64_t *args)
{
    uint64_t time = now(process, CLOCK_OF_DATE);
    const uint64_t words[] = {time / SECOND, microseconds_word(process->engine.arch, time)};
    const uint64_t zone = 0;
    return copy_words_out(&process->engine, args[0], words, COUNT_OF(words)) &&
                   copy_wide_out(&process->engine, args[1], &zone, 1)
               ? 0
               : failure(GUEST_EFAULT);
}

uint64_t sys_time(struct process *process, const uint64_t *args)
{
    uint64_t seconds = now(process, CLOCK_OF_DATE) / SECOND;
    return copy_words_out(&process->engine, args[0], &seconds, 1) ? seconds : failure(GUEST_EFAULT);
}

uint64_t sys_times(struct process *process, const uint64_t *args)
{
    const uint64_t tick = SECOND / TICKS_PER_SECOND;
    const uint64_t words[4] = {now(process, CLOCK_OF_PROCESS) / tick};
    return copy_words_out(&process->engine, args[0], words, COUNT_OF(words))
               ? now(process, CLOCK_SINCE_START) / tick
               : failure(GUEST_EFAULT);
}

uint64_t sys_getrusage(struct process *process, const uint64_t *args)
{
    enum clock clock = (int32_t)args[0] == GUEST_RUSAGE_THREAD ? CLOCK_OF_THREAD : CLOCK_OF_PROCESS;
    uint64_t time = (int32_t)args[0] == GUEST_RUSAGE_CHILDREN ? 0 : now(process, clock);
    const uint64_t words[18] = {time / SECOND, microseconds_word(process->engine.arch, time)};
    return give_words(&process->engine, args[1], words, COUNT_OF(words), 0);
}

uint64_t sys_clock_nanosleep(struct process *process, const uint64_t *args)
{
    bool is_absolute = args[1] & GUEST_TIMER_ABSTIME;
    uint64_t time = 0;
    uint64_t result = !is_clock(args[0]) ? failure(GUEST_EINVAL)
                      : !args[2]         ? failure(GUEST_EFAULT)
                                         : read_timeout(process, args[2], &time);
    if (result)
        return result;
    uint64_t deadline = is_absolute ? deadline_at(process, clock_named(args[0]), time)
                                    : deadline_after(process, time);
    result = task_wait(process, (struct wait){.deadline = deadline});
    if (result == failure(GUEST_EINTR) && !is_absolute && args[3]) {
        uint64_t present = clock_read(process, CLOCK_SINCE_START);
        uint64_t left =
            process->task->wait.deadline > present ? process->task->wait.deadline - present : 0;
        const uint64_t words[] = {left / SECOND, left % SECOND};
        return give_words(&process->engine, args[3], words, COUNT_OF(words), result);
    }
    return result == failure(GUEST_ETIMEDOUT) ? 0 : result;
}

uint64_t sys_nanosleep(struct process *process, const uint64_t *args)
{
    return sys_clock_nanosleep(process, (const uint64_t[]){0, 0, args[0], args[1]});
}
