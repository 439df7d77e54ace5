/* Who the process is, and what it runs on. No answer comes from the host. */
#include "emulated/linux/handlers.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/engine/address_space.h"
#include "support/random.h"

#include <stdio.h>

enum {
    GUEST_ARCH_SET_FS = 0x1002,
    GUEST_ARCH_GET_FS = 0x1003,
    GUEST_RLIMIT_STACK = 3,
    GUEST_RLIMIT_CORE = 4,
    GUEST_RLIMIT_NOFILE = 7,
    SPARC_RLIMIT_NOFILE = 6,
    UTS_NAME_SIZE = 65,
    /** The most that one call of getrandom() gives. */
    RANDOM_SIZE_LIMIT = 32 << 20,
};

uint64_t sys_getpid(struct process *process, const uint64_t *args)
{
    (void)process, (void)args;
    return GUEST_PID;
}

uint64_t sys_getppid(struct process *process, const uint64_t *args)
{
    (void)process, (void)args;
    return GUEST_PID - 1;
}

uint64_t sys_getuid(struct process *process, const uint64_t *args)
{
    (void)process, (void)args;
    return GUEST_UID;
}

uint64_t sys_getresuid(struct process *process, const uint64_t *args)
{
    for (size_t i = 0; i < 3; i++)
        if (give_int(&process->engine, args[i], GUEST_UID))
            return failure(GUEST_EFAULT);
    return 0;
}

/** It has no group but its own. */
uint64_t sys_getgroups(struct process *process, const uint64_t *args)
{
    (void)process, (void)args;
    return 0;
}

uint64_t sys_wait4(struct process *process, const uint64_t *args)
{
    (void)process, (void)args;
    return failure(GUEST_ECHILD);
}

uint64_t sys_uname(struct process *process, const uint64_t *args)
{
    char names[][UTS_NAME_SIZE] = {"Linux", "guest", "6.1.0", "#1", "", "(none)"};
    snprintf(names[4], sizeof names[4], "%s", process->engine.arch->linux_abi->linux_name);
    return give_bytes(&process->engine, args[0], names, sizeof names, 0);
}

uint64_t sys_sysinfo(struct process *process, const uint64_t *args)
{
    enum {
        TOTAL_RAM = 4,
        FREE_RAM = 5,
        UNIT = 13
    };
    uint64_t half_of_addresses = arch_word_mask(process->engine.arch) / 2 + 1;
    uint64_t size = GUEST_MEMORY_LIMIT < half_of_addresses ? GUEST_MEMORY_LIMIT : half_of_addresses;
    const uint64_t words[] = {
        [TOTAL_RAM] = size, [FREE_RAM] = size, [UNIT] = word_of_ints(process->engine.arch, 1, 0)};
    return give_words(&process->engine, args[0], words, COUNT_OF(words), 0);
}

static struct resource_limit first_limit(const struct engine *engine, uint32_t resource)
{
    bool is_sparc = engine->arch->linux_abi->syscall_abi == SYSCALL_ABI_SPARC64;
    struct resource_limit limit = {true, UINT64_MAX, UINT64_MAX};
    if (resource == GUEST_RLIMIT_STACK)
        limit.soft = engine->guest->image->layout.stack_size;
    else if (resource == GUEST_RLIMIT_CORE)
        limit.soft = 0;
    else if (resource == (is_sparc ? SPARC_RLIMIT_NOFILE : GUEST_RLIMIT_NOFILE))
        limit.soft = limit.hard = DESCRIPTOR_LIMIT;
    return limit;
}

/** A limit is remembered, but not enforced. Only prlimit() `is_wide` on every architecture. */
static uint64_t swap_limit(struct process *process, uint32_t resource, uint64_t new_address,
                           uint64_t old_address, bool is_wide)
{
    if (resource >= RESOURCE_COUNT)
        return failure(GUEST_EINVAL);
    struct resource_limit *limit = &process->limits[resource];
    if (!limit->is_set)
        *limit = first_limit(&process->engine, resource);
    const uint64_t old[] = {limit->soft, limit->hard};
    uint64_t given[] = {limit->soft, limit->hard};
    if (!(is_wide ? copy_wide_in : copy_words_in)(&process->engine, new_address, given,
                                                  COUNT_OF(given)))
        return failure(GUEST_EFAULT);
    if (given[0] > given[1])
        return failure(GUEST_EINVAL);
    if (given[1] > limit->hard)
        return failure(GUEST_EPERM);
    *limit = (struct resource_limit){true, given[0], given[1]};
    return (is_wide ? copy_wide_out : copy_words_out)(&process->engine, old_address, old,
                                                      COUNT_OF(old))
               ? 0
               : failure(GUEST_EFAULT);
}

uint64_t sys_getrlimit(struct process *process, const uint64_t *args)
{
    return swap_limit(process, (uint32_t)args[0], 0, args[1], false);
}

uint64_t sys_setrlimit(struct process *process, const uint64_t *args)
{
    return swap_limit(process, (uint32_t)args[0], args[1], 0, false);
}

uint64_t sys_prlimit(struct process *process, const uint64_t *args)
{
    return is_own_pid(args[0]) ? swap_limit(process, (uint32_t)args[1], args[2], args[3], true)
                               : failure(GUEST_ESRCH);
}

uint64_t sys_sched_getaffinity(struct process *process, const uint64_t *args)
{
    const uint64_t first_cpu = 1;
    if (!is_own_pid(args[0]) && !scheduler_find_task(process, (uint32_t)args[0]))
        return failure(GUEST_ESRCH);
    return (uint32_t)args[1] < process->engine.arch->word_size
               ? failure(GUEST_EINVAL)
               : give_words(&process->engine, args[2], &first_cpu, 1,
                            process->engine.arch->word_size);
}

uint64_t sys_getcpu(struct process *process, const uint64_t *args)
{
    const uint32_t zero = 0;
    for (size_t i = 0; i < 2; i++)
        if (args[i] && give_bytes(&process->engine, args[i], &zero, sizeof zero, 0))
            return failure(GUEST_EFAULT);
    return 0;
}

uint64_t sys_getrandom(struct process *process, const uint64_t *args)
{
    uint64_t size = args[1] < RANDOM_SIZE_LIMIT ? args[1] : RANDOM_SIZE_LIMIT;
    for (uint64_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = next_random(&process->random_state);
        size_t count = size - done < sizeof word ? size - done : sizeof word;
        if (give_bytes(&process->engine, args[0] + done, &word, count, 0))
            return done ? done : failure(GUEST_EFAULT);
    }
    return size;
}

uint64_t sys_arch_prctl(struct process *process, const uint64_t *args)
{
    struct engine *engine = &process->engine;
    if (args[0] == GUEST_ARCH_GET_FS)
        return give_words(engine, args[1], &engine->thread->registers.thread_pointer, 1, 0);
    if (args[0] != GUEST_ARCH_SET_FS)
        return failure(GUEST_EINVAL);
    engine->arch->port->set_thread_pointer(engine, args[1]);
    return 0;
}

uint64_t sys_set_tls(struct process *process, const uint64_t *args)
{
    engine_set_thread_pointer(&process->engine, args[0]);
    return 0;
}
