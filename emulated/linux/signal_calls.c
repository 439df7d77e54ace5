/* The system calls that set signals up, send them and wait for them. */
#include "emulated/linux/handlers.h"

#include "emulated/arch/signal_frame.h"
#include "emulated/linux/signals.h"

enum {
    CODE_USER = 0,
    CODE_THREAD_KILL = -6,
};

uint64_t sys_sigaction(struct process *process, const uint64_t *args)
{
    enum {
        HANDLER,
        FLAGS,
        RESTORER,
        WORD_COUNT
    };
    struct engine *engine = &process->engine;
    const struct arch *arch = engine->arch;
    uint32_t number = (uint32_t)args[0];
    if (number - 1 >= SIGNAL_COUNT || (args[1] && !blockable(arch, SIGNAL_BIT(number))))
        return failure(GUEST_EINVAL);
    struct signal_action *action = &process->actions[number - 1];
    uint64_t old[WORD_COUNT] = {action->handler, action->flags, action->trampoline};
    uint64_t given[WORD_COUNT] = {0};
    uint64_t mask = 0;
    size_t count = arch->signals->lacks_restorer ? RESTORER : WORD_COUNT;
    size_t mask_offset = count * arch->word_size;
    if (!copy_words_in(engine, args[1], given, count) ||
        (args[1] && !copy_wide_in(engine, args[1] + mask_offset, &mask, 1)) ||
        !copy_words_out(engine, args[2], old, count) ||
        (args[2] && !copy_wide_out(engine, args[2] + mask_offset, &action->mask, 1)))
        return failure(GUEST_EFAULT);
    if (!args[1])
        return 0;
    uint64_t trampoline = given[FLAGS] & arch->signals->restorer_flag ? given[RESTORER] : 0;
    if (!arch->signals->restorer_flag && !arch->signals->lacks_restorer && args[3])
        trampoline = args[3] + arch->return_offset;
    *action =
        (struct signal_action){given[HANDLER], given[FLAGS], trampoline, blockable(arch, mask)};
    if (signal_is_ignored(process, number))
        signals_discard(process, SIGNAL_BIT(number));
    return 0;
}

uint64_t sys_sigprocmask(struct process *process, const uint64_t *args)
{
    const struct arch *arch = process->engine.arch;
    const uint32_t *operations = arch->signals->numbers->mask_operations;
    uint64_t old = process->task->signals.blocked;
    uint64_t given = 0;
    if (!copy_wide_in(&process->engine, args[1], &given, 1))
        return failure(GUEST_EFAULT);
    if (!args[1] || (uint32_t)args[0] == operations[0])
        given |= old;
    else if ((uint32_t)args[0] == operations[1])
        given = old & ~given;
    else if ((uint32_t)args[0] != operations[2])
        return failure(GUEST_EINVAL);
    process->task->signals.blocked = blockable(arch, given);
    return copy_wide_out(&process->engine, args[2], &old, 1) ? 0 : failure(GUEST_EFAULT);
}

uint64_t sys_sigaltstack(struct process *process, const uint64_t *args)
{
    struct engine *engine = &process->engine;
    struct signal_state *signals = &process->task->signals;
    uint32_t state = !signals->stack.end                    ? STACK_DISABLED
                     : signals->stack_disarms               ? STACK_DISARMS
                     : is_on_stack(engine, &signals->stack) ? STACK_IN_USE
                                                            : 0;
    const uint64_t old[] = {signals->stack.start, word_of_ints(engine->arch, state, 0),
                            signals->stack.end - signals->stack.start};
    uint64_t given[3] = {0};
    if (!copy_words_in(engine, args[0], given, COUNT_OF(given)))
        return failure(GUEST_EFAULT);
    if (args[0]) {
        uint32_t flags = first_int(engine->arch, given[1]);
        if (state == STACK_IN_USE)
            return failure(GUEST_EPERM);
        if ((flags & ~STACK_DISARMS) > STACK_DISABLED)
            return failure(GUEST_EINVAL);
        if (!(flags & STACK_DISABLED) && given[2] < engine->arch->signals->least_stack_size)
            return failure(GUEST_ENOMEM);
        signals->stack = flags & STACK_DISABLED
                             ? (struct extra_stack){0}
                             : (struct extra_stack){"", given[0], given[0] + given[2]};
        signals->stack_disarms = (flags & STACK_DISARMS) && !(flags & STACK_DISABLED);
    }
    return copy_words_out(engine, args[1], old, COUNT_OF(old)) ? 0 : failure(GUEST_EFAULT);
}

uint64_t sys_sigpending(struct process *process, const uint64_t *args)
{
    uint64_t pending = signals_pending_for(process, process->task);
    return give_wide(&process->engine, args[0], &pending, 1, 0);
}

uint64_t sys_sigsuspend(struct process *process, const uint64_t *args)
{
    uint64_t mask = 0;
    if (!args[0] || !copy_wide_in(&process->engine, args[0], &mask, 1))
        return failure(GUEST_EFAULT);
    signal_replace_mask(process, mask);
    return sys_pause(process, args);
}

uint64_t sys_pause(struct process *process, const uint64_t *args)
{
    (void)args;
    return task_wait(process, (struct wait){.deadline = NO_TIMEOUT});
}

uint64_t sys_sigtimedwait(struct process *process, const uint64_t *args)
{
    uint64_t wanted = 0;
    uint64_t timeout = 0;
    struct signal_info info;
    if (!args[0] || !copy_wide_in(&process->engine, args[0], &wanted, 1))
        return failure(GUEST_EFAULT);
    if (!signal_take(process, wanted, &info)) {
        uint64_t result = read_timeout(process, args[2], &timeout);
        if (!result)
            result = task_wait(process,
                               (struct wait){deadline_after(process, timeout), .signals = wanted});
        return result == failure(GUEST_ETIMEDOUT) ? failure(GUEST_EAGAIN) : result;
    }
    uint8_t bytes[SIGNAL_INFO_SIZE] = {0};
    signal_info_store(process->engine.arch, &info, bytes);
    return args[1] ? give_bytes(&process->engine, args[1], bytes, sizeof bytes, info.number)
                   : info.number;
}

/** `id` is a thread's, or 0 for the process. There is no other process to send it to. */
static uint64_t send_to(struct process *process, uint64_t pid, uint32_t id, struct signal_info info)
{
    struct task *task = scheduler_find_task(process, id ? id : GUEST_PID);
    if (info.number > SIGNAL_COUNT)
        return failure(GUEST_EINVAL);
    if (!is_own_pid(pid) || (id && !task))
        return failure(GUEST_ESRCH);
    info.details[0] = word_of_ints(process->engine.arch, GUEST_PID, GUEST_UID);
    return info.number == 0 ||
                   (id ? signal_send_to_task : signal_send_to_process)(process, task, info)
               ? 0
               : failure(GUEST_EAGAIN);
}

uint64_t sys_kill(struct process *process, const uint64_t *args)
{
    return send_to(process, args[0], 0, (struct signal_info){(uint32_t)args[1], .code = CODE_USER});
}

uint64_t sys_tgkill(struct process *process, const uint64_t *args)
{
    return (int32_t)args[1] > 0
               ? send_to(process, args[0], (uint32_t)args[1],
                         (struct signal_info){(uint32_t)args[2], .code = CODE_THREAD_KILL})
               : failure(GUEST_EINVAL);
}

uint64_t sys_tkill(struct process *process, const uint64_t *args)
{
    return sys_tgkill(process, (const uint64_t[]){GUEST_PID, args[0], args[1]});
}

uint64_t sys_tgsigqueueinfo(struct process *process, const uint64_t *args)
{
    const struct arch *arch = process->engine.arch;
    uint64_t words[2] = {0};
    uint64_t value = 0;
    if (!args[3] || !copy_wide_in(&process->engine, args[3], words, COUNT_OF(words)) ||
        !copy_words_in(&process->engine, args[3] + signal_details_offset(arch) + sizeof *words,
                       &value, 1))
        return failure(GUEST_EFAULT);
    int32_t code = (int32_t)first_int(arch, words[1]);
    return send_to(process, args[0], (uint32_t)args[1],
                   (struct signal_info){(uint32_t)args[2], code, {0, value}});
}

uint64_t sys_sigqueueinfo(struct process *process, const uint64_t *args)
{
    return sys_tgsigqueueinfo(process, (const uint64_t[]){args[0], 0, args[1], args[2]});
}
