/* The system calls that start, end and name threads. */
#include "emulated/linux/handlers.h"

#include "emulated/arch/linux_abi.h"

enum {
    GUEST_CLONE_THREAD = 0x10000,
    GUEST_CLONE_SETTLS = 0x80000,
    GUEST_CLONE_PARENT_SETTID = 0x100000,
    GUEST_CLONE_CHILD_CLEARTID = 0x200000,
    GUEST_CLONE_CHILD_SETTID = 0x1000000,
    GUEST_PR_SET_NAME = 15,
    GUEST_PR_GET_NAME = 16,
    GUEST_PR_SET_TIMERSLACK = 29,
    GUEST_MEMBARRIER_QUERY = 0,
    /** The global, private and core-serialising barriers, and registering for them. */
    MEMBARRIER_COMMANDS = 0x7f,
};

struct clone_arguments {
    uint64_t flags;
    uint64_t sp;
    uint64_t parent_id_address;
    uint64_t id_address;
    uint64_t thread_pointer;
};

static struct clone_arguments clone_arguments(const struct arch *arch, const uint64_t *args)
{
    bool is_id_first = arch->linux_abi->syscall_abi == SYSCALL_ABI_X86_64;
    return (struct clone_arguments){args[0], args[1], args[2], args[is_id_first ? 3 : 4],
                                    args[is_id_first ? 4 : 3]};
}

static void start_in_child(struct process *process, struct clone_arguments given)
{
    struct engine *engine = &process->engine;
    process->task->is_new = false;
    if (given.flags & GUEST_CLONE_CHILD_CLEARTID)
        process->task->id_address = given.id_address;
    if (given.flags & GUEST_CLONE_CHILD_SETTID)
        give_int(engine, given.id_address, process->task->identity->id);
    syscall_finish(process, 0);
    if (engine->arch->port->start_thread)
        engine->arch->port->start_thread(engine, given.sp);
    else
        engine_set_register(engine, engine->arch->sp_register, given.sp);
    if (given.flags & GUEST_CLONE_SETTLS)
        engine_set_thread_pointer(engine, given.thread_pointer);
}

bool sys_fork(struct process *process, const uint64_t *args, struct error *error)
{
    (void)args;
    return FAIL(error, "the guest starts another process at %s; only one process can be checked",
                image_describe(process->guest.image, process->engine.thread->site->pc).text);
}

bool sys_clone(struct process *process, const uint64_t *args, struct error *error)
{
    struct clone_arguments given = clone_arguments(process->engine.arch, args);
    if (process->task->is_new) {
        start_in_child(process, given);
        return true;
    }
    // A scenario starts a thread to have it as the root of a stack, and only that one runs on.
    bool replaces_parent = process->guest.image->is_synthesised;
    if (!given.sp || !(replaces_parent || given.flags & GUEST_CLONE_THREAD))
        return sys_fork(process, args, error);
    if (process->scheduler.tasks.count == THREAD_LIMIT)
        return FAIL(error, "the guest passed the limit of %d threads at %s", THREAD_LIMIT,
                    image_describe(process->guest.image, process->engine.thread->site->pc).text);
    struct task *child = scheduler_add_task(process);
    child->is_new = child->is_in_call = true;
    if (process->watcher.thread_started)
        process->watcher.thread_started(process->engine.observer);
    if (given.flags & GUEST_CLONE_PARENT_SETTID)
        give_int(&process->engine, given.parent_id_address, child->identity->id);
    syscall_finish(process, child->identity->id);
    // With a seed, the child may well run first.
    process->task->state = replaces_parent                       ? TASK_ENDED
                           : process->scheduler.random_state & 1 ? TASK_YIELDING
                                                                 : TASK_RUNNABLE;
    return true;
}

bool sys_exit(struct process *process, const uint64_t *args, struct error *error)
{
    struct task *task = process->task;
    if (process->scheduler.tasks.count == 1)
        return sys_exit_group(process, args, error);
    futex_abandon_robust(process);
    if (task->id_address && give_int(&process->engine, task->id_address, 0) == 0)
        futex_wake(process, task->id_address, 1);
    task->state = TASK_ENDED;
    return true;
}

uint64_t sys_gettid(struct process *process, const uint64_t *args)
{
    (void)args;
    return process->task->identity->id;
}

uint64_t sys_set_tid_address(struct process *process, const uint64_t *args)
{
    process->task->id_address = args[0];
    return process->task->identity->id;
}

uint64_t sys_sched_yield(struct process *process, const uint64_t *args)
{
    (void)args;
    process->task->state = TASK_YIELDING;
    return 0;
}

uint64_t sys_prctl(struct process *process, const uint64_t *args)
{
    char name[THREAD_NAME_SIZE] = "";
    switch ((uint32_t)args[0]) {
    case GUEST_PR_SET_NAME:
        for (size_t i = 0; i + 1 < sizeof name && (i == 0 || name[i - 1]); i++)
            if (!memory_read(process->guest.map, args[1] + i, &name[i], 1))
                return failure(GUEST_EFAULT);
        scheduler_rename(process, process->task, name);
        return 0;
    case GUEST_PR_GET_NAME:
        return give_bytes(&process->engine, args[1], process->task->command, sizeof name, 0);
    case GUEST_PR_SET_TIMERSLACK:
        return 0;
    default:
        return failure(GUEST_EINVAL);
    }
}

/** With one CPU there is nothing to wait for. */
uint64_t sys_membarrier(struct process *process, const uint64_t *args)
{
    (void)process;
    return (uint32_t)args[0] == GUEST_MEMBARRIER_QUERY ? MEMBARRIER_COMMANDS : 0;
}

/** For sched_getscheduler() and its kin: every thread has the default policy and priority. */
uint64_t sys_scheduling_default(struct process *process, const uint64_t *args)
{
    (void)process, (void)args;
    return 0;
}

uint64_t sys_sched_getparam(struct process *process, const uint64_t *args)
{
    return give_int(&process->engine, args[1], 0);
}
