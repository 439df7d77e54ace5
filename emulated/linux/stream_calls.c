/* The only descriptors are the standard streams: an empty pipe, and two that nobody reads. */
#include "emulated/linux/handlers.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/linux/signals.h"
#include "support/endian.h"

enum {
    GUEST_STDIN = 0,
    GUEST_STDERR = 2,
    GUEST_IOV_MAX = 1024,
    GUEST_AT_EMPTY_PATH = 0x1000,
    GUEST_F_GETFD = 1,
    GUEST_F_GETFL = 3,
    GUEST_O_RDONLY = 0,
    GUEST_O_WRONLY = 1,
    GUEST_POLLOUT = 0x4,
    GUEST_POLLHUP = 0x10,
    GUEST_POLLNVAL = 0x20,
    PIPE_MODE = 0010600,
};

static bool is_open(const struct process *process, uint64_t descriptor)
{
    return (uint32_t)descriptor <= GUEST_STDERR &&
           !(process->closed_streams >> (uint32_t)descriptor & 1);
}

uint64_t sys_read(struct process *process, const uint64_t *args)
{
    return (uint32_t)args[0] == GUEST_STDIN && is_open(process, args[0]) ? 0 : failure(GUEST_EBADF);
}

uint64_t sys_write(struct process *process, const uint64_t *args)
{
    uint32_t descriptor = (uint32_t)args[0];
    if (descriptor == GUEST_STDIN || !is_open(process, descriptor))
        return failure(GUEST_EBADF);
    char tail[LAST_WORDS_SIZE];
    size_t count = args[2] < sizeof tail ? args[2] : sizeof tail;
    if (!memory_read(process->guest.map, args[1] + args[2] - count, tail, count))
        return failure(GUEST_EFAULT);
    for (size_t i = 0; descriptor == GUEST_STDERR && i < count; i++) {
        size_t length = strlen(process->last_words);
        if (length == LAST_WORDS_SIZE)
            memmove(process->last_words, process->last_words + 1, length--);
        process->last_words[length] = (char)(tail[i] >= ' ' && tail[i] <= '~' ? tail[i] : ' ');
    }
    return args[2];
}

uint64_t sys_writev(struct process *process, const uint64_t *args)
{
    if (args[2] > GUEST_IOV_MAX)
        return failure(GUEST_EINVAL);
    uint64_t total = 0;
    for (uint64_t i = 0; i < args[2]; i++) {
        uint64_t part[SYSCALL_ARGUMENT_COUNT] = {args[0]};
        if (!args[1] || !copy_words_in(&process->engine, args[1] + 16 * i, part + 1, 2))
            return failure(GUEST_EFAULT);
        uint64_t written = sys_write(process, part);
        if ((int64_t)written < 0)
            return written;
        total += written;
    }
    return total;
}

uint64_t sys_close(struct process *process, const uint64_t *args)
{
    if (!is_open(process, args[0]))
        return failure(GUEST_EBADF);
    process->closed_streams |= 1U << (uint32_t)args[0];
    return 0;
}

uint64_t sys_fstat(struct process *process, const uint64_t *args)
{
    const struct arch *arch = process->engine.arch;
    if (!is_open(process, args[0]))
        return failure(GUEST_EBADF);
    // Each layout begins with the device and the inode, and has the block size in its eighth word.
    uint64_t inode = (uint32_t)args[0] + 1;
    uint64_t owners = word_of_ints(arch, GUEST_UID, GUEST_UID);
    const uint64_t generic[16] = {1, inode, word_of_ints(arch, PIPE_MODE, 1),
                                  owners, [7] = word_of_ints(arch, (uint32_t)arch->page_size, 0)};
    const uint64_t older[18] = {1,
                                inode,
                                1,
                                word_of_ints(arch, PIPE_MODE, GUEST_UID),
                                word_of_ints(arch, GUEST_UID, 0),
                                [7] = arch->page_size};
    return arch->linux_abi->syscall_abi == SYSCALL_ABI_GENERIC
               ? give_words(&process->engine, args[1], generic, COUNT_OF(generic), 0)
               : give_words(&process->engine, args[1], older, COUNT_OF(older), 0);
}

uint64_t sys_fstatat(struct process *process, const uint64_t *args)
{
    char first = 0;
    if (args[1] && !memory_read(process->guest.map, args[1], &first, 1))
        return failure(GUEST_EFAULT);
    return first || !(args[3] & GUEST_AT_EMPTY_PATH)
               ? failure(GUEST_ENOSYS)
               : sys_fstat(process, (const uint64_t[SYSCALL_ARGUMENT_COUNT]){args[0], args[2]});
}

uint64_t sys_lseek(struct process *process, const uint64_t *args)
{
    return failure(is_open(process, args[0]) ? GUEST_ESPIPE : GUEST_EBADF);
}

uint64_t sys_ioctl(struct process *process, const uint64_t *args)
{
    return failure(is_open(process, args[0]) ? GUEST_ENOTTY : GUEST_EBADF);
}

uint64_t sys_fcntl(struct process *process, const uint64_t *args)
{
    if (!is_open(process, args[0]))
        return failure(GUEST_EBADF);
    if ((uint32_t)args[1] == GUEST_F_GETFL)
        return (uint32_t)args[0] == GUEST_STDIN ? GUEST_O_RDONLY : GUEST_O_WRONLY;
    return (uint32_t)args[1] == GUEST_F_GETFD ? 0 : failure(GUEST_ENOSYS);
}

/** Fills in an array of `struct pollfd`, and returns how many are ready. */
static uint64_t count_ready(struct process *process, uint64_t address, uint32_t count)
{
    struct engine *engine = &process->engine;
    bool big_endian = engine->arch->big_endian;
    uint64_t ready = 0;
    for (uint32_t i = 0; i < count; i++, address += 8) {
        uint8_t entry[8];
        if (!memory_read(engine->guest->map, address, entry, sizeof entry))
            return failure(GUEST_EFAULT);
        uint64_t descriptor = load_word(entry, 4, big_endian);
        uint64_t events = (int32_t)descriptor < 0         ? 0
                          : !is_open(process, descriptor) ? GUEST_POLLNVAL
                          : descriptor == GUEST_STDIN
                              ? GUEST_POLLHUP
                              : load_word(entry + 4, 2, big_endian) & GUEST_POLLOUT;
        store_word(entry + 6, 2, big_endian, events);
        if (give_bytes(engine, address, entry, sizeof entry, 0))
            return failure(GUEST_EFAULT);
        ready += events != 0;
    }
    return ready;
}

static uint64_t poll_for(struct process *process, const uint64_t *args, uint64_t timeout)
{
    uint64_t result = count_ready(process, args[0], (uint32_t)args[1]);
    if (!result)
        result = wait_for_descriptors(process, timeout, false);
    return result == failure(GUEST_ETIMEDOUT) ? 0 : result;
}

uint64_t sys_poll(struct process *process, const uint64_t *args)
{
    return poll_for(process, args,
                    (int32_t)args[2] < 0 ? NO_TIMEOUT : (uint32_t)args[2] * (SECOND / 1000));
}

uint64_t sys_ppoll(struct process *process, const uint64_t *args)
{
    uint64_t mask = process->task->signals.blocked;
    uint64_t timeout = 0;
    if (!copy_words_in(&process->engine, args[3], &mask, 1))
        return failure(GUEST_EFAULT);
    signal_replace_mask(process, mask);
    uint64_t result = read_timeout(process, args[2], &timeout);
    return result ? result : poll_for(process, args, timeout);
}
