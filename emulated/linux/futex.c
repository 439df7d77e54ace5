#include "emulated/linux/handlers.h"

#include "support/endian.h"

enum futex_command {
    GUEST_FUTEX_WAIT = 0,
    GUEST_FUTEX_WAKE = 1,
    GUEST_FUTEX_REQUEUE = 3,
    GUEST_FUTEX_CMP_REQUEUE = 4,
    GUEST_FUTEX_LOCK_PI = 6,
    GUEST_FUTEX_UNLOCK_PI = 7,
    GUEST_FUTEX_TRYLOCK_PI = 8,
    GUEST_FUTEX_WAIT_BITSET = 9,
    GUEST_FUTEX_WAKE_BITSET = 10,
};

enum {
    GUEST_FUTEX_COMMAND = 0x7f,
    GUEST_FUTEX_CLOCK_REALTIME = 0x100,
    GUEST_FUTEX_OWNER = 0x3fffffff,
    GUEST_FUTEX_OWNER_DIED = 0x40000000,
    /** Linux's, against a list that is a circle. */
    ROBUST_LIST_LIMIT = 2048,
};
#define GUEST_FUTEX_WAITERS 0x80000000U
#define ALL_BITS UINT32_MAX

/** Takes up to `limit` of the waiters, oldest first, to another address. With 0 they wake. */
static uint64_t move_waiters(struct process *process, uint64_t address, uint32_t bits,
                             uint32_t limit, uint64_t other)
{
    uint32_t count = 0;
    for (size_t i = 0; i < process->scheduler.tasks.count && count < limit; i++) {
        struct task *task = process->scheduler.tasks.items[i];
        if (task->state != TASK_WAITING || task->wait.futex != address ||
            !(task->wait.futex_bits & bits))
            continue;
        task->wait.futex = other;
        task->state = other ? TASK_WAITING : TASK_RUNNABLE;
        count++;
    }
    return count;
}

uint64_t futex_wake(struct process *process, uint64_t address, uint32_t limit)
{
    return move_waiters(process, address, ALL_BITS, limit, 0);
}

static uint64_t wait_on(struct process *process, const uint64_t *args, uint32_t value)
{
    const struct task *task = process->task;
    bool has_bits = (args[1] & GUEST_FUTEX_COMMAND) == GUEST_FUTEX_WAIT_BITSET;
    if (task->is_in_call)
        return task->wait.futex ? task_wait(process, task->wait) : 0;
    uint64_t time = 0;
    uint64_t result = read_timeout(process, args[3], &time);
    if (result || (has_bits && !(uint32_t)args[5]))
        return result ? result : failure(GUEST_EINVAL);
    if (value != (uint32_t)args[2])
        return failure(GUEST_EAGAIN);
    enum clock clock = args[1] & GUEST_FUTEX_CLOCK_REALTIME ? CLOCK_OF_DATE : CLOCK_SINCE_START;
    uint64_t deadline =
        has_bits ? deadline_at(process, clock, time) : deadline_after(process, time);
    return task_wait(process,
                     (struct wait){deadline, args[0], has_bits ? (uint32_t)args[5] : ALL_BITS,
                                   .restarts = !args[3]});
}

/** There are no priorities to inherit, so the waiters just try again when it is unlocked. */
static uint64_t lock(struct process *process, const uint64_t *args, uint32_t value)
{
    uint32_t id = process->task->identity->id;
    uint32_t owner = value & GUEST_FUTEX_OWNER;
    uint64_t time = 0;
    if (owner == id)
        return failure(GUEST_EDEADLK);
    if (owner && (args[1] & GUEST_FUTEX_COMMAND) == GUEST_FUTEX_TRYLOCK_PI)
        return failure(GUEST_EAGAIN);
    uint64_t result =
        give_int(&process->engine, args[0], (owner ? value : value | id) | GUEST_FUTEX_WAITERS);
    if (result || !owner || (result = read_timeout(process, args[3], &time)))
        return result;
    return task_wait(process, (struct wait){deadline_at(process, CLOCK_OF_DATE, time), args[0],
                                            ALL_BITS, .restarts = true});
}

static uint64_t unlock(struct process *process, uint64_t address, uint32_t value)
{
    if ((value & GUEST_FUTEX_OWNER) != process->task->identity->id)
        return failure(GUEST_EPERM);
    futex_wake(process, address, UINT32_MAX);
    return give_int(&process->engine, address, 0);
}

uint64_t sys_futex(struct process *process, const uint64_t *args)
{
    enum futex_command command = args[1] & GUEST_FUTEX_COMMAND;
    if (args[0] % sizeof(uint32_t))
        return failure(GUEST_EINVAL);
    if (command == GUEST_FUTEX_WAKE || command == GUEST_FUTEX_WAKE_BITSET)
        return move_waiters(process, args[0],
                            command == GUEST_FUTEX_WAKE ? ALL_BITS : (uint32_t)args[5],
                            (int32_t)args[2] > 0 ? (uint32_t)args[2] : 1, 0);
    uint8_t bytes[sizeof(uint32_t)] = {0};
    // The memory of one that has been woken may be gone.
    if (!memory_read(process->guest.map, args[0], bytes, sizeof bytes) &&
        !process->task->is_in_call)
        return failure(GUEST_EFAULT);
    uint32_t value = (uint32_t)load_word(bytes, sizeof bytes, process->engine.arch->big_endian);
    switch (command) {
    case GUEST_FUTEX_WAIT:
    case GUEST_FUTEX_WAIT_BITSET:
        return wait_on(process, args, value);
    case GUEST_FUTEX_LOCK_PI:
    case GUEST_FUTEX_TRYLOCK_PI:
        return lock(process, args, value);
    case GUEST_FUTEX_UNLOCK_PI:
        return unlock(process, args[0], value);
    case GUEST_FUTEX_REQUEUE:
    case GUEST_FUTEX_CMP_REQUEUE: {
        if (command == GUEST_FUTEX_CMP_REQUEUE && value != (uint32_t)args[5])
            return failure(GUEST_EAGAIN);
        uint64_t woken = futex_wake(process, args[0], (uint32_t)args[2]);
        return woken + move_waiters(process, args[0], ALL_BITS, (uint32_t)args[3], args[4]);
    }
    default:
        return failure(GUEST_ENOSYS);
    }
}

/** A `struct robust_list_head`. The low bit of a pointer marks a mutex that inherits priority. */
enum robust_word {
    ROBUST_FIRST,
    ROBUST_FUTEX_OFFSET,
    ROBUST_PENDING,
    ROBUST_WORD_COUNT,
};

uint64_t sys_set_robust_list(struct process *process, const uint64_t *args)
{
    if (args[1] != ROBUST_WORD_COUNT * (uint64_t)process->engine.arch->word_size)
        return failure(GUEST_EINVAL);
    process->task->robust_list = args[0];
    return 0;
}

uint64_t sys_get_robust_list(struct process *process, const uint64_t *args)
{
    const struct task *task =
        (uint32_t)args[0] ? scheduler_find_task(process, (uint32_t)args[0]) : process->task;
    const uint64_t size = ROBUST_WORD_COUNT * (uint64_t)process->engine.arch->word_size;
    if (!task)
        return failure(GUEST_ESRCH);
    uint64_t result = give_words(&process->engine, args[2], &size, 1, 0);
    return result ? result : give_words(&process->engine, args[1], &task->robust_list, 1, 0);
}

static void abandon(struct process *process, uint64_t address)
{
    address &= arch_word_mask(process->engine.arch);
    uint32_t value =
        (uint32_t)memory_word(process->guest.map, process->engine.arch, address, sizeof value);
    if ((value & GUEST_FUTEX_OWNER) == process->task->identity->id &&
        give_int(&process->engine, address,
                 (value & GUEST_FUTEX_WAITERS) | GUEST_FUTEX_OWNER_DIED) == 0)
        futex_wake(process, address, UINT32_MAX);
}

void futex_abandon_robust(struct process *process)
{
    uint64_t list = process->task->robust_list;
    uint64_t head[ROBUST_WORD_COUNT] = {0};
    if (!copy_words_in(&process->engine, list, head, COUNT_OF(head)))
        return;
    uint64_t entry = head[ROBUST_FIRST] & ~1UL;
    for (size_t i = 0; entry && entry != list && i < ROBUST_LIST_LIMIT; i++) {
        abandon(process, entry + head[ROBUST_FUTEX_OFFSET]);
        entry = memory_word(process->guest.map, process->engine.arch, entry,
                            process->engine.arch->word_size) &
                ~1UL;
    }
    if (head[ROBUST_PENDING])
        abandon(process, (head[ROBUST_PENDING] & ~1UL) + head[ROBUST_FUTEX_OFFSET]);
}
