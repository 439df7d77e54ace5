#include "emulated/linux/scheduler.h"

#include "emulated/linux/deadlock.h"
#include "emulated/linux/errors.h"
#include "emulated/linux/signals.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SLICE_LENGTH = 1 << 16,
    /** With a seed, a slice is that divided by 2 to some power below this. */
    SLICE_SHIFT_LIMIT = 11,
};

static void begin_slice(struct process *process)
{
    struct scheduler *scheduler = &process->scheduler;
    uint64_t length = SLICE_LENGTH;
    if (scheduler->random_state) {
        length >>= next_random(&scheduler->random_state) % SLICE_SHIFT_LIMIT;
        length += next_random(&scheduler->random_state) % length;
    }
    scheduler->slice_end = process->guest.instruction_count + length;
    scheduler->slice_began = clock_read(process, CLOCK_OF_PROCESS);
}

static struct task *new_task(struct process *process, struct thread_identity identity)
{
    struct task *task = allocate(1, sizeof *task);
    struct guest *guest = &process->guest;
    journal_set(&guest->journal, &guest->thread_count, guest->thread_count + 1);
    identity.number = (uint32_t)guest->thread_count;
    identity.id = GUEST_PID + identity.number - 1;
    task->identity = arena_copy(&process->guest.arena, &identity, sizeof identity);
    *VECTOR_ADD(&process->scheduler.tasks) = task;
    return task;
}

static void task_destroy(struct task *task)
{
    saved_cpu_deinit(&task->cpu);
    free(task);
}

void scheduler_init(struct process *process, uint64_t seed)
{
    struct task *task = process->task = new_task(process, (struct thread_identity){.name = "main"});
    process->guest.thread->identity = task->identity;
    process->scheduler.random_state = seed;
    begin_slice(process);
}

void scheduler_deinit(struct scheduler *scheduler)
{
    for (size_t i = 0; i < scheduler->tasks.count; i++)
        task_destroy(scheduler->tasks.items[i]);
    free((void *)scheduler->tasks.items);
}

struct task *scheduler_add_task(struct process *process)
{
    struct task *task = new_task(process, (struct thread_identity){0});
    memcpy(task->command, process->task->command, sizeof task->command);
    task->signals.blocked = process->task->signals.blocked;
    cpu_save(&process->engine, &task->cpu);
    return task;
}

struct task *scheduler_find_task(const struct process *process, uint32_t id)
{
    for (size_t i = 0; i < process->scheduler.tasks.count; i++)
        if (process->scheduler.tasks.items[i]->identity->id == id)
            return process->scheduler.tasks.items[i];
    return NULL;
}

void scheduler_rename(struct process *process, struct task *task, const char *name)
{
    struct thread_identity identity = *task->identity;
    snprintf(task->command, sizeof task->command, "%s", name);
    identity.name = arena_format(&process->guest.arena, "%s", name);
    task->identity = arena_copy(&process->guest.arena, &identity, sizeof identity);
    if (task == process->task)
        JOURNAL_SET_POINTER(&process->guest.journal, process->guest.thread->identity,
                            task->identity);
}

void scheduler_plan_pause(struct process *process)
{
    uint64_t delay = timers_delay(process, true);
    uint64_t count = delay == NO_TIMEOUT
                         ? UINT64_MAX
                         : process->guest.instruction_count + delay / INSTRUCTION_NANOSECONDS + 1;
    bool has_rivals = process->scheduler.tasks.count > 1;
    process->engine.slice_end =
        has_rivals && process->scheduler.slice_end < count ? process->scheduler.slice_end : count;
}

static bool can_run(const struct process *process, const struct task *task, uint64_t now)
{
    return task->state != TASK_WAITING || task->wait.deadline <= now ||
           signals_pending_for(process, task) & (~task->signals.blocked | task->wait.signals);
}

/** NULL if all wait. */
static struct task *choose_task(struct process *process)
{
    struct scheduler *scheduler = &process->scheduler;
    uint64_t now = clock_read(process, CLOCK_SINCE_START);
    size_t count = scheduler->tasks.count;
    // The last has just run, so it is tried last.
    size_t first = scheduler->random_state && count > 2
                       ? next_random(&scheduler->random_state) % (count - 1)
                       : 0;
    for (size_t i = 0; i < count; i++) {
        struct task *task = scheduler->tasks.items[i + 1 < count ? (first + i) % (count - 1) : i];
        if (can_run(process, task, now))
            return task;
    }
    return NULL;
}

/** Moves the clock to the next deadline or timer. Returns false if there is none. */
static bool idle(struct process *process)
{
    uint64_t now = clock_read(process, CLOCK_SINCE_START);
    uint64_t delay = timers_delay(process, false);
    for (size_t i = 0; i < process->scheduler.tasks.count; i++) {
        uint64_t deadline = process->scheduler.tasks.items[i]->wait.deadline;
        if (deadline != NO_TIMEOUT && deadline - now < delay)
            delay = deadline - now;
    }
    if (delay == NO_TIMEOUT)
        return false;
    process->clocks.idle += delay;
    timers_fire(process);
    return true;
}

static void move_to_end(struct scheduler *scheduler, struct task *task)
{
    struct task **tasks = scheduler->tasks.items;
    size_t i = 0;
    while (tasks[i] != task)
        i++;
    for (; i + 1 < scheduler->tasks.count; i++)
        tasks[i] = tasks[i + 1];
    tasks[i] = task;
}

bool scheduler_switch(struct process *process, struct error *error)
{
    struct scheduler *scheduler = &process->scheduler;
    struct task *old = process->task;
    bool has_ended = old->state == TASK_ENDED;
    old->nanoseconds_run = clock_read(process, CLOCK_OF_THREAD);
    move_to_end(scheduler, old);
    scheduler->tasks.count -= has_ended;
    struct task *next = NULL;
    while (!(next = choose_task(process)) && idle(process))
        continue;
    if (!next) {
        scheduler->tasks.count += has_ended;
        return report_deadlock(process, error);
    }
    begin_slice(process);
    next->state = TASK_RUNNABLE;
    if (next == old)
        return true;
    if (has_ended)
        task_destroy(old);
    else
        cpu_save(&process->engine, &old->cpu);
    if (process->watcher.switching)
        process->watcher.switching(process->engine.observer, next->identity, has_ended);
    process->task = next;
    cpu_restore(&process->engine, &next->cpu);
    JOURNAL_SET_POINTER(&process->guest.journal, process->guest.thread->identity, next->identity);
    engine_resume(&process->engine, next->resume_pc, next->resume_npc);
    return true;
}

uint64_t task_wait(struct process *process, struct wait wait)
{
    struct task *task = process->task;
    if (task->is_in_call)
        wait.deadline = task->wait.deadline;
    task->wait = wait;
    if (signal_interrupts_wait(process))
        return failure(wait.restarts ? CALL_MAY_RESTART : GUEST_EINTR);
    if (wait.deadline <= clock_read(process, CLOCK_SINCE_START))
        return failure(GUEST_ETIMEDOUT);
    task->state = TASK_WAITING;
    return failure(CALL_WAITS);
}

uint64_t wait_for_descriptors(struct process *process, uint64_t timeout, bool restarts)
{
    return task_wait(process, (struct wait){deadline_after(process, timeout),
                                            .is_for_descriptors = true, .restarts = restarts});
}

void wake_descriptor_waiters(struct process *process)
{
    for (size_t i = 0; i < process->scheduler.tasks.count; i++) {
        struct task *task = process->scheduler.tasks.items[i];
        if (task->state == TASK_WAITING && task->wait.is_for_descriptors)
            task->state = TASK_RUNNABLE;
    }
}
