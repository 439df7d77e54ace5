#include "emulated/linux/deadlock.h"

#include <stdlib.h>

/** Threads that wait alike, as those of a pool do, are told of together. */
struct waiters {
    const struct task *first;
    uint64_t caller;
    size_t others;
};

typedef VECTOR(struct waiters) waiter_groups;

static void add_waiter(struct process *process, waiter_groups *groups, const struct task *task)
{
    uint64_t caller =
        process->watcher.caller_in_program
            ? process->watcher.caller_in_program(process->engine.observer, task->identity)
            : 0;
    for (size_t i = 0; i < groups->count; i++) {
        struct waiters *group = &groups->items[i];
        if (group->caller == caller && group->first->call_name == task->call_name &&
            group->first->cpu.thread.site->pc == task->cpu.thread.site->pc) {
            group->others++;
            return;
        }
    }
    *VECTOR_ADD(groups) = (struct waiters){task, caller, 0};
}

static void text_add_waiters(struct text *text, const struct image *image, struct waiters group)
{
    text_add(text, "; thread %s", thread_label(group.first->identity).text);
    if (group.others)
        text_add(text, " and %zu more", group.others);
    text_add(text, " in %s at %s", group.first->call_name,
             image_describe(image, group.first->cpu.thread.site->pc).text);
    if (group.caller)
        text_add(text, ", under %s", image_describe(image, group.caller).text);
}

bool report_deadlock(struct process *process, struct error *error)
{
    const struct image *image = process->guest.image;
    if (process->guest.thread_count == 1)
        return FAIL(error, "the guest waits for ever in %s at %s: nothing can wake its one thread",
                    process->task->call_name,
                    image_describe(image, process->engine.thread->site->pc).text);
    cpu_save(&process->engine, &process->task->cpu);
    waiter_groups groups = {0};
    for (uint32_t number = 0; number < process->guest.thread_count; number++) {
        const struct task *task = scheduler_find_task(process, GUEST_PID + number);
        if (task && task->state != TASK_ENDED)
            add_waiter(process, &groups, task);
    }
    struct text text = {0};
    for (size_t i = 0; i < groups.count; i++)
        text_add_waiters(&text, image, groups.items[i]);
    (void)FAIL(error, "deadlock: every thread waits for ever%s", text_string(&text));
    text_deinit(&text);
    free(groups.items);
    return false;
}
