/* Clocks and waits. Each instruction takes a microsecond, and a sleep only moves the clock on. */
#include "emulated/linux/handlers.h"

#include "support/endian.h"

#define MICROSECOND UINT64_C(1000)
#define SECOND UINT64_C(1000000000)
/** When each process starts: 2020-01-01. */
#define START_DATE (1577836800 * SECOND)

enum clock {
    GUEST_CLOCK_REALTIME = 0,
    GUEST_CLOCK_MONOTONIC = 1,
    GUEST_CLOCK_PROCESS_CPUTIME = 2,
    GUEST_CLOCK_THREAD_CPUTIME = 3,
    GUEST_CLOCK_REALTIME_COARSE = 5,
    GUEST_CLOCK_REALTIME_ALARM = 8,
    GUEST_CLOCK_UNUSED = 10,
    GUEST_CLOCK_TAI = 11,
};

enum {
    GUEST_TIMER_ABSTIME = 1,
    GUEST_RUSAGE_CHILDREN = -1,
    GUEST_FUTEX_COMMAND = 0x7f,
    GUEST_FUTEX_WAIT = 0,
    GUEST_FUTEX_WAKE = 1,
    GUEST_FUTEX_WAIT_BITSET = 9,
    GUEST_FUTEX_WAKE_BITSET = 10,
    GUEST_FUTEX_CLOCK_REALTIME = 0x100,
};

static bool is_clock(uint64_t clock)
{
    return (int32_t)clock <= GUEST_CLOCK_TAI && (int32_t)clock != GUEST_CLOCK_UNUSED;
}

/** In nanoseconds. A negative clock is the CPU time of a process or a thread. */
static uint64_t now(const struct process *process, uint64_t clock)
{
    int32_t id = (int32_t)clock;
    uint64_t running = process->guest.instruction_count * MICROSECOND;
    if (id < 0 || id == GUEST_CLOCK_PROCESS_CPUTIME || id == GUEST_CLOCK_THREAD_CPUTIME)
        return running;
    bool is_date = id == GUEST_CLOCK_REALTIME || id == GUEST_CLOCK_REALTIME_COARSE ||
                   id == GUEST_CLOCK_REALTIME_ALARM || id == GUEST_CLOCK_TAI;
    return running + process->nanoseconds_slept + (is_date ? START_DATE : 0);
}

uint64_t sys_clock_gettime(struct process *process, const uint64_t *args)
{
    uint64_t time = now(process, args[0]);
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

/** The second word of a `struct timeval`: a long, or an int on SPARC, our one big-endian CPU. */
static uint64_t microseconds_word(const struct process *process, uint64_t time)
{
    return word_of_ints(process->engine.arch, (uint32_t)(time % SECOND / MICROSECOND), 0);
}

uint64_t sys_gettimeofday(struct process *process, const uint64_t *args)
{
    uint64_t time = now(process, GUEST_CLOCK_REALTIME);
    const uint64_t words[] = {time / SECOND, microseconds_word(process, time)};
    const uint64_t zone = 0;
    return copy_words_out(&process->engine, args[0], words, COUNT_OF(words)) &&
                   copy_words_out(&process->engine, args[1], &zone, 1)
               ? 0
               : failure(GUEST_EFAULT);
}

uint64_t sys_time(struct process *process, const uint64_t *args)
{
    uint64_t seconds = now(process, GUEST_CLOCK_REALTIME) / SECOND;
    return copy_words_out(&process->engine, args[0], &seconds, 1) ? seconds : failure(GUEST_EFAULT);
}

uint64_t sys_times(struct process *process, const uint64_t *args)
{
    const uint64_t tick = SECOND / TICKS_PER_SECOND;
    const uint64_t words[4] = {now(process, GUEST_CLOCK_PROCESS_CPUTIME) / tick};
    return copy_words_out(&process->engine, args[0], words, COUNT_OF(words))
               ? now(process, GUEST_CLOCK_MONOTONIC) / tick
               : failure(GUEST_EFAULT);
}

uint64_t sys_getrusage(struct process *process, const uint64_t *args)
{
    uint64_t time =
        (int32_t)args[0] == GUEST_RUSAGE_CHILDREN ? 0 : now(process, GUEST_CLOCK_PROCESS_CPUTIME);
    const uint64_t words[18] = {time / SECOND, microseconds_word(process, time)};
    return give_words(&process->engine, args[1], words, COUNT_OF(words), 0);
}

/** Sleeps until a clock that now reads `present` reads the guest's `struct timespec`. */
static uint64_t sleep_until(struct process *process, uint64_t address, uint64_t present)
{
    uint64_t words[2] = {0};
    if (!address)
        return failure(WAITS_FOR_EVER);
    if (!copy_words_in(&process->engine, address, words, COUNT_OF(words)))
        return failure(GUEST_EFAULT);
    if ((int64_t)words[0] < 0 || words[1] >= SECOND)
        return failure(GUEST_EINVAL);
    if (words[0] >= INT64_MAX / SECOND)
        return failure(WAITS_FOR_EVER);
    uint64_t end = words[0] * SECOND + words[1];
    process->nanoseconds_slept += end > present ? end - present : 0;
    return 0;
}

uint64_t sleep_for(struct process *process, uint64_t timespec_address)
{
    return sleep_until(process, timespec_address, 0);
}

uint64_t sys_nanosleep(struct process *process, const uint64_t *args)
{
    return args[0] ? sleep_for(process, args[0]) : failure(GUEST_EFAULT);
}

uint64_t sys_clock_nanosleep(struct process *process, const uint64_t *args)
{
    if (!is_clock(args[0]))
        return failure(GUEST_EINVAL);
    if (!args[2])
        return failure(GUEST_EFAULT);
    return sleep_until(process, args[2], args[1] & GUEST_TIMER_ABSTIME ? now(process, args[0]) : 0);
}

/** With one thread there is nobody to wake, or to be woken by. */
uint64_t sys_futex(struct process *process, const uint64_t *args)
{
    uint64_t command = args[1] & GUEST_FUTEX_COMMAND;
    if (command == GUEST_FUTEX_WAKE || command == GUEST_FUTEX_WAKE_BITSET)
        return 0;
    if (command != GUEST_FUTEX_WAIT && command != GUEST_FUTEX_WAIT_BITSET)
        return failure(GUEST_ENOSYS);
    uint8_t value[4];
    if (!memory_read(process->guest.map, args[0], value, sizeof value))
        return failure(GUEST_EFAULT);
    if (load_word(value, sizeof value, process->engine.arch->big_endian) != (uint32_t)args[2])
        return failure(GUEST_EAGAIN);
    uint64_t clock =
        args[1] & GUEST_FUTEX_CLOCK_REALTIME ? GUEST_CLOCK_REALTIME : GUEST_CLOCK_MONOTONIC;
    uint64_t result =
        sleep_until(process, args[3], command == GUEST_FUTEX_WAIT ? 0 : now(process, clock));
    return result ? result : failure(GUEST_ETIMEDOUT);
}
