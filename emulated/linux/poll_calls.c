/* Waiting for descriptors with poll() and select(). */
#include "emulated/linux/file_calls.h"

#include "emulated/linux/files/transfer.h"
#include "emulated/linux/signals.h"
#include "support/endian.h"

enum {
    /** For reading, for writing and for exceptions. */
    SET_COUNT = 3,
    SET_WORD_COUNT = DESCRIPTOR_LIMIT / 64,
};

static unsigned readiness_at(const struct descriptors *descriptors, uint64_t number)
{
    const struct open_file *file = descriptor_file(descriptors, number);
    if (file && file->node->kind == INODE_EPOLL)
        return epoll_is_ready(descriptors, file->node) ? READY_TO_READ : 0;
    return file ? readiness_of(file) : READY_NOT_OPEN;
}

uint64_t wait_under_mask(struct process *process, uint64_t address)
{
    uint64_t mask = process->task->signals.blocked;
    if (!copy_wide_in(&process->engine, address, &mask, 1))
        return failure(GUEST_EFAULT);
    signal_replace_mask(process, mask);
    return 0;
}

uint64_t timeout_of_milliseconds(uint64_t milliseconds)
{
    return (int32_t)milliseconds < 0 ? NO_TIMEOUT : (uint32_t)milliseconds * (SECOND / 1000);
}

uint64_t wait_unless_ready(struct process *process, uint64_t ready, uint64_t timeout)
{
    uint64_t result = ready ? ready : wait_for_descriptors(process, timeout, false);
    return result == failure(GUEST_ETIMEDOUT) ? 0 : result;
}

/** Fills in an array of `struct pollfd`, and returns how many are ready. */
static uint64_t count_ready(struct process *process, uint64_t address, uint32_t count)
{
    struct engine *engine = &process->engine;
    bool big_endian = engine->arch->big_endian;
    uint64_t ready = 0;
    if (count > DESCRIPTOR_LIMIT)
        return failure(GUEST_EINVAL);
    for (uint32_t i = 0; i < count; i++, address += 8) {
        uint8_t entry[8];
        if (!memory_read(engine->guest->map, address, entry, sizeof entry))
            return failure(GUEST_EFAULT);
        uint64_t descriptor = load_word(entry, 4, big_endian);
        uint64_t wanted =
            load_word(entry + 4, 2, big_endian) | READY_ERROR | READY_HUNG_UP | READY_NOT_OPEN;
        uint64_t events =
            (int32_t)descriptor < 0 ? 0 : readiness_at(&process->descriptors, descriptor) & wanted;
        store_word(entry + 6, 2, big_endian, events);
        if (give_bytes(engine, address, entry, sizeof entry, 0))
            return failure(GUEST_EFAULT);
        ready += events != 0;
    }
    return ready;
}

uint64_t sys_poll(struct process *process, const uint64_t *args)
{
    return wait_unless_ready(process, count_ready(process, args[0], (uint32_t)args[1]),
                             timeout_of_milliseconds(args[2]));
}

uint64_t sys_ppoll(struct process *process, const uint64_t *args)
{
    uint64_t timeout = 0;
    uint64_t result = read_timeout(process, args[2], &timeout);
    if (!result)
        result = count_ready(process, args[0], (uint32_t)args[1]);
    return wait_unless_ready(process, result ? result : wait_under_mask(process, args[3]), timeout);
}

/** Leaves in `set` those of its first `count` that are ready so, and returns how many. */
static uint64_t keep_ready(const struct descriptors *descriptors, uint64_t *set, uint32_t count,
                           unsigned wanted)
{
    uint64_t ready = 0;
    for (uint32_t i = 0; i < round_up(count, 64); i++) {
        uint64_t bit = UINT64_C(1) << i % 64;
        unsigned readiness = i < count && (set[i / 64] & bit) ? readiness_at(descriptors, i) : 0;
        if (readiness & READY_NOT_OPEN)
            return failure(GUEST_EBADF);
        if (readiness & wanted)
            ready++;
        else
            set[i / 64] &= ~bit;
    }
    return ready;
}

/** The sets are written only when the call is over, since it reads them again after a wait. */
static uint64_t select_for(struct process *process, const uint64_t *args, uint64_t timeout,
                           uint64_t mask_address)
{
    static const unsigned wanted[SET_COUNT] = {READY_TO_READ | READY_HUNG_UP | READY_ERROR,
                                               READY_TO_WRITE | READY_ERROR};
    uint64_t sets[SET_COUNT][SET_WORD_COUNT] = {0};
    if ((int32_t)args[0] < 0)
        return failure(GUEST_EINVAL);
    uint32_t count = (uint32_t)args[0] < DESCRIPTOR_LIMIT ? (uint32_t)args[0] : DESCRIPTOR_LIMIT;
    uint64_t result = 0;
    for (size_t i = 0; i < SET_COUNT; i++) {
        uint64_t ready = copy_wide_in(&process->engine, args[1 + i], sets[i], (count + 63) / 64)
                             ? keep_ready(&process->descriptors, sets[i], count, wanted[i])
                             : failure(GUEST_EFAULT);
        if (is_failure(ready))
            return ready;
        result += ready;
    }
    result = wait_unless_ready(process, result ? result : wait_under_mask(process, mask_address),
                               timeout);
    for (size_t i = 0; i < SET_COUNT && !is_failure(result); i++)
        if (!copy_wide_out(&process->engine, args[1 + i], sets[i], (count + 63) / 64))
            return failure(GUEST_EFAULT);
    return result;
}

uint64_t sys_select(struct process *process, const uint64_t *args)
{
    uint64_t time[2] = {0};
    if (!copy_words_in(&process->engine, args[4], time, COUNT_OF(time)))
        return failure(GUEST_EFAULT);
    uint64_t timeout = time[0] * SECOND + first_int(process->engine.arch, time[1]) * MICROSECOND;
    return select_for(process, args, args[4] ? timeout : NO_TIMEOUT, 0);
}

uint64_t sys_pselect6(struct process *process, const uint64_t *args)
{
    uint64_t timeout = 0;
    uint64_t mask_address = 0;
    if (!copy_words_in(&process->engine, args[5], &mask_address, 1))
        return failure(GUEST_EFAULT);
    uint64_t result = read_timeout(process, args[4], &timeout);
    return result ? result : select_for(process, args, timeout, mask_address);
}
