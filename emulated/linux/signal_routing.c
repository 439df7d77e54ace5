#include "emulated/linux/signals.h"

#include "emulated/arch/signal_frame.h"

bool signal_would_wake(const struct process *process, const struct task *task, uint32_t number)
{
    uint64_t awaited = task->is_in_call ? task->wait.signals : 0;
    return awaited & SIGNAL_BIT(number) ||
           !(task->signals.blocked & SIGNAL_BIT(number) || signal_is_ignored(process, number));
}

bool signal_send_to_task(struct process *process, struct task *task, struct signal_info info)
{
    bool is_dropped = !signal_would_wake(process, task, info.number) &&
                      !(task->signals.blocked & SIGNAL_BIT(info.number));
    return is_dropped || pending_add(&task->signals.pending, info);
}

bool signal_send_to_process(struct process *process, struct task *first, struct signal_info info)
{
    if (first && !(first->signals.blocked & SIGNAL_BIT(info.number)))
        return signal_send_to_task(process, first, info);
    return pending_add(&process->pending, info);
}

void signal_send_to_self(struct process *process, uint32_t number)
{
    signal_send_to_task(process, process->task, (struct signal_info){.number = number});
}

uint64_t signals_pending_for(const struct process *process, const struct task *task)
{
    return pending_set(&task->signals.pending) | pending_set(&process->pending);
}

bool signal_take(struct process *process, uint64_t set, struct signal_info *info)
{
    set &= signals_pending_for(process, process->task);
    return pending_take(&process->task->signals.pending, set & -set, info) ||
           pending_take(&process->pending, set & -set, info);
}

void signals_discard(struct process *process, uint64_t set)
{
    pending_discard(&process->pending, set);
    for (size_t i = 0; i < process->scheduler.tasks.count; i++)
        pending_discard(&process->scheduler.tasks.items[i]->signals.pending, set);
}

/** 0 if none is due. */
static uint32_t next_signal(const struct process *process)
{
    return (uint32_t)__builtin_ffsl(
        (long)(signals_pending_for(process, process->task) & ~process->task->signals.blocked));
}

bool signal_interrupts_wait(struct process *process)
{
    struct signal_info dropped;
    while (next_signal(process) && signal_is_ignored(process, next_signal(process)))
        signal_take(process, SIGNAL_BIT(next_signal(process)), &dropped);
    return next_signal(process) != 0;
}

bool signal_restarts_call(const struct process *process)
{
    uint32_t number = next_signal(process);
    return number && process->actions[number - 1].flags &
                         process->engine.arch->signals->numbers->restart_flag;
}

void signal_replace_mask(struct process *process, uint64_t mask)
{
    struct signal_state *signals = &process->task->signals;
    if (!signals->has_saved_mask)
        signals->saved_mask = signals->blocked;
    signals->has_saved_mask = true;
    signals->blocked = blockable(process->engine.arch, mask);
}
