/* Descriptors: making those that have no path, copying, controlling and closing them. */
#include "emulated/linux/file_calls.h"

#include "emulated/linux/files/transfer.h"
#include "support/endian.h"

enum {
    GUEST_F_DUPFD = 0,
    GUEST_F_GETFD = 1,
    GUEST_F_SETFD = 2,
    GUEST_F_GETFL = 3,
    GUEST_F_SETFL = 4,
    GUEST_F_GETLK64 = 12,
    GUEST_F_OFD_GETLK = 36,
    GUEST_F_OFD_SETLK = 37,
    GUEST_F_OFD_SETLKW = 38,
    GUEST_F_DUPFD_CLOEXEC = 1030,
    GUEST_CLOSE_RANGE_CLOEXEC = 4,
    GUEST_AF_UNIX = 1,
    GUEST_SOCK_STREAM = 1,
    GUEST_SOCK_TYPE_MASK = 0xf,
    GUEST_SHUT_RD = 0,
    GUEST_SHUT_WR = 1,
    GUEST_EFD_SEMAPHORE = 1,
    GUEST_MFD_CLOEXEC = 1,
};

const struct file_numbers *file_numbers_of(const struct process *process)
{
    return process->engine.arch->linux_abi->file_numbers;
}

uint64_t sys_close(struct process *process, const uint64_t *args)
{
    wake_descriptor_waiters(process);
    return descriptor_close(&process->descriptors, args[0]);
}

uint64_t sys_close_range(struct process *process, const uint64_t *args)
{
    for (uint32_t i = (uint32_t)args[0];
         i <= (uint32_t)args[1] && i < process->descriptors.slots.count; i++) {
        if (args[2] & GUEST_CLOSE_RANGE_CLOEXEC)
            process->descriptors.slots.items[i].closes_on_exec = true;
        else
            CALL_WITH(sys_close, process, i);
    }
    return (uint32_t)args[0] > (uint32_t)args[1] ? failure(GUEST_EINVAL) : 0;
}

/** For calls such as fsync() and flock(): memory is never behind, and there is no other process. */
uint64_t sys_needs_no_work(struct process *process, const uint64_t *args)
{
    return descriptor_file(&process->descriptors, args[0]) ? 0 : failure(GUEST_EBADF);
}

uint64_t sys_dup(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_fcntl, process, args[0], GUEST_F_DUPFD);
}

uint64_t sys_dup3(struct process *process, const uint64_t *args)
{
    struct open_file *file = descriptor_file(&process->descriptors, args[0]);
    if ((uint32_t)args[0] == (uint32_t)args[1])
        return failure(GUEST_EINVAL);
    if (!file || (uint32_t)args[1] >= DESCRIPTOR_LIMIT)
        return failure(GUEST_EBADF);
    CALL_WITH(sys_close, process, args[1]);
    return descriptor_duplicate(&process->descriptors, file, (uint32_t)args[1],
                                args[2] & file_numbers_of(process)->close_on_exec);
}

uint64_t sys_dup2(struct process *process, const uint64_t *args)
{
    if ((uint32_t)args[0] != (uint32_t)args[1])
        return CALL_WITH(sys_dup3, process, args[0], args[1]);
    return descriptor_file(&process->descriptors, args[0]) ? (uint32_t)args[0]
                                                           : failure(GUEST_EBADF);
}

/** No other process can hold a lock. */
static uint64_t control_lock(struct process *process, uint32_t command, uint64_t address)
{
    const struct file_numbers *numbers = file_numbers_of(process);
    // With words of 32 bits, the three have twins for long offsets.
    if (process->engine.arch->word_size < sizeof(uint64_t) && command - GUEST_F_GETLK64 < 3)
        command += numbers->get_lock - GUEST_F_GETLK64;
    if (command == numbers->get_lock || command == GUEST_F_OFD_GETLK) {
        uint8_t type[2];
        store_word(type, sizeof type, process->engine.arch->big_endian, numbers->unlocked);
        return give_bytes(&process->engine, address, type, sizeof type, 0);
    }
    return command == numbers->set_lock || command == numbers->wait_for_lock ||
                   command == GUEST_F_OFD_SETLK || command == GUEST_F_OFD_SETLKW
               ? 0
               : failure(GUEST_EINVAL);
}

uint64_t sys_fcntl(struct process *process, const uint64_t *args)
{
    const struct file_numbers *numbers = file_numbers_of(process);
    struct open_file *file = descriptor_file(&process->descriptors, args[0]);
    if (!file)
        return failure(GUEST_EBADF);
    struct descriptor *slot = &process->descriptors.slots.items[(uint32_t)args[0]];
    switch ((uint32_t)args[1]) {
    case GUEST_F_DUPFD:
    case GUEST_F_DUPFD_CLOEXEC:
        return (uint32_t)args[2] >= DESCRIPTOR_LIMIT
                   ? failure(GUEST_EINVAL)
                   : descriptor_duplicate(&process->descriptors, file, (uint32_t)args[2],
                                          (uint32_t)args[1] == GUEST_F_DUPFD_CLOEXEC);
    case GUEST_F_GETFD:
        return slot->closes_on_exec;
    case GUEST_F_SETFD:
        slot->closes_on_exec = args[2] & 1;
        return 0;
    case GUEST_F_GETFL:
        return (file->flags.writes ? 1U + file->flags.reads : 0) |
               (file->flags.appends ? numbers->append : 0) |
               (file->flags.is_nonblocking ? numbers->nonblocking : 0);
    case GUEST_F_SETFL:
        file->flags.appends = args[2] & numbers->append;
        file->flags.is_nonblocking = args[2] & numbers->nonblocking;
        return 0;
    default:
        return control_lock(process, (uint32_t)args[1], args[2]);
    }
}

/** Nothing is a terminal. */
uint64_t sys_ioctl(struct process *process, const uint64_t *args)
{
    const struct file_numbers *numbers = file_numbers_of(process);
    struct open_file *file = descriptor_file(&process->descriptors, args[0]);
    uint32_t request = (uint32_t)args[1];
    if (!file)
        return failure(GUEST_EBADF);
    if (request == numbers->fioclex || request == numbers->fionclex)
        return CALL_WITH(sys_fcntl, process, args[0], GUEST_F_SETFD, request == numbers->fioclex);
    if (request == numbers->fionread)
        return give_int(&process->engine, args[2], (uint32_t)bytes_to_read(file));
    if (request != numbers->fionbio)
        return failure(GUEST_ENOTTY);
    uint32_t is_on = 0;
    if (!memory_read(process->guest.map, args[2], &is_on, sizeof is_on))
        return failure(GUEST_EFAULT);
    file->flags.is_nonblocking = is_on;
    return 0;
}

static uint64_t open_end(struct process *process, struct inode *node, bool reads, bool writes,
                         uint64_t flags)
{
    const struct file_numbers *numbers = file_numbers_of(process);
    struct open_flags kept = {reads, writes, .is_nonblocking = flags & numbers->nonblocking};
    uint64_t result = inode_store_charge(&process->files.store, sizeof *node);
    return result
               ? result
               : descriptor_open(&process->descriptors, node, kept, flags & numbers->close_on_exec);
}

uint64_t open_nameless(struct process *process, enum inode_kind kind, uint64_t flags)
{
    return open_end(process, inode_create(&process->files.store, kind), true, true, flags);
}

static uint64_t give_pair(struct process *process, uint64_t address, uint64_t first,
                          uint64_t second)
{
    if (is_failure(first) || is_failure(second))
        return is_failure(first) ? first : second;
    uint64_t word = word_of_ints(process->engine.arch, (uint32_t)first, (uint32_t)second);
    if (give_wide(&process->engine, address, &word, 1, 0) == 0)
        return 0;
    descriptor_close(&process->descriptors, first);
    descriptor_close(&process->descriptors, second);
    return failure(GUEST_EFAULT);
}

uint64_t sys_pipe2(struct process *process, const uint64_t *args)
{
    struct inode *pipe = inode_create(&process->files.store, INODE_PIPE);
    uint64_t reader = open_end(process, pipe, true, false, args[1]);
    return give_pair(process, args[0], reader, open_end(process, pipe, false, true, args[1]));
}

uint64_t sys_pipe(struct process *process, const uint64_t *args)
{
    return CALL_WITH(sys_pipe2, process, args[0]);
}

/** There is no network, and no other process to talk to. */
uint64_t sys_socket(struct process *process, const uint64_t *args)
{
    (void)process, (void)args;
    return failure(GUEST_EAFNOSUPPORT);
}

uint64_t sys_socketpair(struct process *process, const uint64_t *args)
{
    if ((uint32_t)args[0] != GUEST_AF_UNIX || (args[1] & GUEST_SOCK_TYPE_MASK) != GUEST_SOCK_STREAM)
        return failure(GUEST_EOPNOTSUPP);
    struct inode *socket = inode_create(&process->files.store, INODE_SOCKET);
    socket->peer = inode_create(&process->files.store, INODE_SOCKET);
    socket->peer->peer = socket;
    uint64_t first = open_end(process, socket, true, true, args[1]);
    return give_pair(process, args[3], first, open_end(process, socket->peer, true, true, args[1]));
}

uint64_t sys_shutdown(struct process *process, const uint64_t *args)
{
    const struct open_file *file = descriptor_file(&process->descriptors, args[0]);
    if (!file || file->node->kind != INODE_SOCKET)
        return failure(file ? GUEST_ENOTSOCK : GUEST_EBADF);
    file->node->is_shut |= (uint32_t)args[1] != GUEST_SHUT_RD;
    file->node->peer->is_shut |= (uint32_t)args[1] != GUEST_SHUT_WR;
    file->node->changes++;
    file->node->peer->changes++;
    wake_descriptor_waiters(process);
    return 0;
}

uint64_t sys_eventfd2(struct process *process, const uint64_t *args)
{
    struct inode *node = inode_create(&process->files.store, INODE_EVENTFD);
    node->counter = (uint32_t)args[0];
    node->is_semaphore = args[1] & GUEST_EFD_SEMAPHORE;
    return open_end(process, node, true, true, args[1]);
}

uint64_t sys_memfd_create(struct process *process, const uint64_t *args)
{
    return open_nameless(process, INODE_FILE,
                         args[1] & GUEST_MFD_CLOEXEC ? file_numbers_of(process)->close_on_exec : 0);
}
