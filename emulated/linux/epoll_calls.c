/* Waiting for descriptors with epoll. */
#include "emulated/linux/file_calls.h"

#include "emulated/linux/files/transfer.h"
#include "support/endian.h"

enum {
    GUEST_EPOLL_CTL_ADD = 1,
    GUEST_EPOLL_CTL_DEL = 2,
    GUEST_EPOLL_CTL_MOD = 3,
    EVENT_SIZE_LIMIT = 16,
};

#define GUEST_EPOLLONESHOT (1U << 30)
#define GUEST_EPOLLET (1U << 31)

/** A `struct epoll_event` is an int and a word, which only x86_64 packs. */
static size_t event_size(const struct arch *arch)
{
    return arch->linux_abi->syscall_abi == SYSCALL_ABI_X86_64 ? 12 : EVENT_SIZE_LIMIT;
}

/** NULL if it has been closed. */
static const struct open_file *watched_file(const struct descriptors *descriptors,
                                            const struct epoll_watch *watch)
{
    const struct open_file *file = descriptor_file(descriptors, watch->descriptor);
    return file && file->serial == watch->file_serial ? file : NULL;
}

static uint32_t events_of(const struct descriptors *descriptors, const struct epoll_watch *watch)
{
    const struct open_file *file = watched_file(descriptors, watch);
    if (!file || ((watch->events & GUEST_EPOLLET) && watch->reported == file->node->changes + 1))
        return 0;
    return readiness_of(file) & watch->events;
}

bool epoll_is_ready(const struct descriptors *descriptors, const struct inode *epoll)
{
    for (size_t i = 0; i < epoll->watches.count; i++)
        if (events_of(descriptors, &epoll->watches.items[i]))
            return true;
    return false;
}

uint64_t sys_epoll_create1(struct process *process, const uint64_t *args)
{
    return open_nameless(process, INODE_EPOLL, args[0]);
}

uint64_t sys_epoll_create(struct process *process, const uint64_t *args)
{
    return (int32_t)args[0] > 0 ? open_nameless(process, INODE_EPOLL, 0) : failure(GUEST_EINVAL);
}

/** A descriptor has one watch, which is left over from another file if the serial differs. */
static struct epoll_watch *watch_for(struct inode *epoll, uint32_t descriptor)
{
    for (size_t i = 0; i < epoll->watches.count; i++)
        if (epoll->watches.items[i].descriptor == descriptor)
            return &epoll->watches.items[i];
    struct epoll_watch *watch = VECTOR_ADD(&epoll->watches);
    *watch = (struct epoll_watch){descriptor, .file_serial = UINT64_MAX};
    return watch;
}

uint64_t sys_epoll_ctl(struct process *process, const uint64_t *args)
{
    const struct arch *arch = process->engine.arch;
    const struct open_file *epoll = descriptor_file(&process->descriptors, args[0]);
    const struct open_file *file = descriptor_file(&process->descriptors, args[2]);
    uint32_t operation = (uint32_t)args[1];
    if (!epoll || !file)
        return failure(GUEST_EBADF);
    if (file->node->kind < INODE_OUTPUT)
        return failure(GUEST_EPERM);
    if (epoll->node->kind != INODE_EPOLL || file->node->kind == INODE_EPOLL ||
        operation < GUEST_EPOLL_CTL_ADD || operation > GUEST_EPOLL_CTL_MOD)
        return failure(GUEST_EINVAL);
    struct epoll_watch *watch = watch_for(epoll->node, (uint32_t)args[2]);
    if ((watch->file_serial == file->serial) == (operation == GUEST_EPOLL_CTL_ADD))
        return failure(operation == GUEST_EPOLL_CTL_ADD ? GUEST_EEXIST : GUEST_ENOENT);
    if (operation == GUEST_EPOLL_CTL_DEL) {
        watch->file_serial = UINT64_MAX;
        return 0;
    }
    uint8_t event[EVENT_SIZE_LIMIT];
    if (!memory_read(process->guest.map, args[3], event, event_size(arch)))
        return failure(GUEST_EFAULT);
    *watch = (struct epoll_watch){
        watch->descriptor, file->serial,
        .events = (uint32_t)load_word(event, 4, arch->big_endian) | READY_ERROR | READY_HUNG_UP,
        .data = load_word(event + event_size(arch) - 8, 8, arch->big_endian)};
    wake_descriptor_waiters(process);
    return 0;
}

/** Each call begins after the watch that was reported last, so that none is starved. */
static uint64_t give_events(struct process *process, struct open_file *epoll, uint64_t address,
                            uint32_t limit)
{
    const struct arch *arch = process->engine.arch;
    size_t watch_count = epoll->node->watches.count;
    uint64_t count = 0;
    for (size_t first = epoll->position, i = first; i < first + watch_count && count < limit; i++) {
        struct epoll_watch *watch = &epoll->node->watches.items[i % watch_count];
        uint32_t events = events_of(&process->descriptors, watch);
        if (!events)
            continue;
        uint8_t event[EVENT_SIZE_LIMIT] = {0};
        store_word(event, 4, arch->big_endian, events);
        store_word(event + event_size(arch) - 8, 8, arch->big_endian, watch->data);
        if (give_bytes(&process->engine, address + count++ * event_size(arch), event,
                       event_size(arch), 0))
            return failure(GUEST_EFAULT);
        watch->reported = watched_file(&process->descriptors, watch)->node->changes + 1;
        if (watch->events & GUEST_EPOLLONESHOT)
            watch->events = 0;
        epoll->position = (i + 1) % watch_count;
    }
    return count;
}

uint64_t sys_epoll_pwait(struct process *process, const uint64_t *args)
{
    struct open_file *epoll = descriptor_file(&process->descriptors, args[0]);
    if (!epoll || epoll->node->kind != INODE_EPOLL || (int32_t)args[2] <= 0)
        return failure(epoll ? GUEST_EINVAL : GUEST_EBADF);
    uint64_t result = give_events(process, epoll, args[1], (uint32_t)args[2]);
    return wait_unless_ready(process, result ? result : wait_under_mask(process, args[4]),
                             timeout_of_milliseconds(args[3]));
}

uint64_t sys_epoll_wait(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_epoll_pwait, process, args[0], args[1], args[2], args[3]);
}
