#include "emulated/linux/timers.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/linux/handlers.h"
#include "emulated/linux/signals.h"

enum {
    /** The first timers are ITIMER_REAL, ITIMER_VIRTUAL and ITIMER_PROF. */
    INTERVAL_TIMER_COUNT = 3,
    TIMER_LIMIT = 2 * THREAD_LIMIT,
    GUEST_SIGALRM = 14,
    GUEST_SIGVTALRM = 26,
    CODE_TIMER = -2,
    GUEST_SIGEV_NONE = 1,
    GUEST_SIGEV_THREAD_ID = 4,
    GUEST_TIMER_ABSTIME = 1,
    /** A negative `clockid_t` has the complement of a thread's id above these bits. */
    CPU_CLOCK_ID_SHIFT = 3,
};

/** A thread's clock stands still, and is not looked at, while the thread does not run. */
static bool is_ticking(const struct process *process, const struct timer *timer)
{
    return timer->expiry && timer->signal.number &&
           (timer->clock != CLOCK_OF_THREAD || timer->clock_thread == process->task->identity->id);
}

static uint64_t time_of(const struct process *process, const struct timer *timer)
{
    const struct task *task =
        timer->clock == CLOCK_OF_THREAD ? scheduler_find_task(process, timer->clock_thread) : NULL;
    return task && task != process->task ? task->nanoseconds_run
                                         : clock_read(process, timer->clock);
}

void timers_fire(struct process *process)
{
    for (size_t i = 0; i < process->timers.count; i++) {
        struct timer *timer = &process->timers.items[i];
        uint64_t now = clock_read(process, timer->clock);
        if (!is_ticking(process, timer) || timer->expiry > now)
            continue;
        timer->expiry =
            timer->interval ? now + timer->interval - (now - timer->expiry) % timer->interval : 0;
        struct task *task = timer->target ? scheduler_find_task(process, timer->target) : NULL;
        struct task *first = timer->clock >= CLOCK_OF_PROCESS
                                 ? process->task
                                 : scheduler_find_task(process, GUEST_PID);
        // A timer's signal is queued only once.
        if (task && !(pending_set(&task->signals.pending) & SIGNAL_BIT(timer->signal.number)))
            signal_send_to_task(process, task, timer->signal);
        else if (!timer->target &&
                 !(pending_set(&process->pending) & SIGNAL_BIT(timer->signal.number)))
            signal_send_to_process(process, first, timer->signal);
    }
}

/** True if its signal could wake some thread. */
static bool can_wake(const struct process *process, const struct timer *timer)
{
    for (size_t i = 0; timer->clock < CLOCK_OF_PROCESS && i < process->scheduler.tasks.count; i++) {
        const struct task *task = process->scheduler.tasks.items[i];
        if ((!timer->target || timer->target == task->identity->id) &&
            signal_would_wake(process, task, timer->signal.number))
            return true;
    }
    return false;
}

uint64_t timers_delay(const struct process *process, bool is_running)
{
    uint64_t least = NO_TIMEOUT;
    for (size_t i = 0; i < process->timers.count; i++) {
        const struct timer *timer = &process->timers.items[i];
        if (!is_ticking(process, timer) || !(is_running || can_wake(process, timer)))
            continue;
        uint64_t now = clock_read(process, timer->clock);
        uint64_t delay = timer->expiry > now ? timer->expiry - now : 0;
        least = delay < least ? delay : least;
    }
    return least;
}

static void make_interval_timers(struct process *process)
{
    static const uint32_t signals[] = {GUEST_SIGALRM, GUEST_SIGVTALRM, GUEST_SIGPROF};
    for (size_t i = process->timers.count; i < INTERVAL_TIMER_COUNT; i++)
        *VECTOR_ADD(&process->timers) =
            (struct timer){true, i == 0 ? CLOCK_SINCE_START : CLOCK_OF_PROCESS,
                           .signal = {signals[i], .code = CODE_KERNEL}};
}

/** NULL if there is none. */
static struct timer *interval_timer(struct process *process, uint64_t which)
{
    make_interval_timers(process);
    return (uint32_t)which < INTERVAL_TIMER_COUNT ? &process->timers.items[(uint32_t)which] : NULL;
}

static struct timer *created_timer(struct process *process, uint64_t id)
{
    size_t index = (size_t)(uint32_t)id + INTERVAL_TIMER_COUNT;
    return index < process->timers.count && process->timers.items[index].exists
               ? &process->timers.items[index]
               : NULL;
}

static uint64_t time_left(const struct process *process, const struct timer *timer)
{
    uint64_t now = time_of(process, timer);
    return timer->expiry > now ? timer->expiry - now : 0;
}

/** What a timer is told, or tells: a `struct itimerspec` or, in microseconds, an `itimerval`. */
struct setting {
    uint64_t unit;
    uint64_t new_address;
    uint64_t old_address;
    bool is_absolute;
};

static uint64_t swap_setting(struct process *process, struct timer *timer, struct setting setting)
{
    const struct arch *arch = process->engine.arch;
    if (!timer)
        return failure(GUEST_EINVAL);
    uint64_t times[] = {timer->interval, time_left(process, timer)};
    uint64_t old[4];
    uint64_t given[4] = {0};
    if (!copy_words_in(&process->engine, setting.new_address, given, COUNT_OF(given)))
        return failure(GUEST_EFAULT);
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        uint64_t part = setting.unit == 1 ? given[2 * i + 1] : first_int(arch, given[2 * i + 1]);
        if ((int64_t)given[2 * i] < 0 || part >= SECOND / setting.unit)
            return failure(GUEST_EINVAL);
        old[2 * i] = times[i] / SECOND;
        old[2 * i + 1] = setting.unit == 1 ? times[i] % SECOND : microseconds_word(arch, times[i]);
        times[i] = given[2 * i] < INT64_MAX / SECOND ? given[2 * i] * SECOND + part * setting.unit
                                                     : INT64_MAX;
    }
    if (setting.new_address) {
        timer->interval = times[0];
        timer->expiry = times[1] + (times[1] && !setting.is_absolute ? time_of(process, timer) : 0);
    }
    return copy_words_out(&process->engine, setting.old_address, old, COUNT_OF(old))
               ? 0
               : failure(GUEST_EFAULT);
}

uint64_t sys_setitimer(struct process *process, const uint64_t *args)
{
    return swap_setting(process, interval_timer(process, args[0]),
                        (struct setting){MICROSECOND, args[1], args[2], false});
}

uint64_t sys_getitimer(struct process *process, const uint64_t *args)
{
    return swap_setting(process, interval_timer(process, args[0]),
                        (struct setting){MICROSECOND, .old_address = args[1]});
}

uint64_t sys_alarm(struct process *process, const uint64_t *args)
{
    struct timer *timer = interval_timer(process, 0);
    uint64_t left = (time_left(process, timer) + SECOND - 1) / SECOND;
    timer->interval = 0;
    timer->expiry = (uint32_t)args[0] ? time_of(process, timer) + (uint32_t)args[0] * SECOND : 0;
    return left;
}

uint64_t sys_timer_create(struct process *process, const uint64_t *args)
{
    const struct arch *arch = process->engine.arch;
    make_interval_timers(process);
    uint32_t id = 0;
    while (created_timer(process, id))
        id++;
    // A `struct sigevent`: the value; the signal and the way; the thread.
    uint64_t event[] = {id, word_of_ints(arch, GUEST_SIGALRM, 0), 0};
    if (args[1] && (!copy_words_in(&process->engine, args[1], event, 1) ||
                    !copy_wide_in(&process->engine, args[1] + arch->word_size, event + 1, 2)))
        return failure(GUEST_EFAULT);
    uint32_t way = (uint32_t)(arch->big_endian ? event[1] : event[1] >> 32);
    uint32_t owner = (int32_t)args[0] < 0 ? ~(uint32_t)args[0] >> CPU_CLOCK_ID_SHIFT : 0;
    const struct timer timer = {
        .exists = true,
        .clock = clock_named(args[0]),
        .clock_thread = owner ? owner : process->task->identity->id,
        .signal = {way == GUEST_SIGEV_NONE ? 0 : first_int(arch, event[1]),
                   CODE_TIMER,
                   {word_of_ints(arch, id, 0), event[0]}},
        .target = way == GUEST_SIGEV_THREAD_ID ? first_int(arch, event[2]) : 0,
    };
    if (timer.clock == CLOCK_UNKNOWN || timer.signal.number > SIGNAL_COUNT ||
        (way == GUEST_SIGEV_THREAD_ID && !scheduler_find_task(process, timer.target)))
        return failure(GUEST_EINVAL);
    if (id == TIMER_LIMIT)
        return failure(GUEST_EAGAIN);
    if (give_int(&process->engine, args[2], id))
        return failure(GUEST_EFAULT);
    if (id + INTERVAL_TIMER_COUNT == process->timers.count)
        (void)VECTOR_ADD(&process->timers);
    process->timers.items[id + INTERVAL_TIMER_COUNT] = timer;
    return 0;
}

uint64_t sys_timer_settime(struct process *process, const uint64_t *args)
{
    return swap_setting(process, created_timer(process, args[0]),
                        (struct setting){1, args[2], args[3], args[1] & GUEST_TIMER_ABSTIME});
}

uint64_t sys_timer_gettime(struct process *process, const uint64_t *args)
{
    return swap_setting(process, created_timer(process, args[0]),
                        (struct setting){1, .old_address = args[1]});
}

uint64_t sys_timer_delete(struct process *process, const uint64_t *args)
{
    struct timer *timer = created_timer(process, args[0]);
    if (!timer)
        return failure(GUEST_EINVAL);
    *timer = (struct timer){0};
    return 0;
}
