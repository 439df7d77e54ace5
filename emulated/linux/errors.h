/* How a system call fails. These are the usual numbers; SPARC's finish_syscall has its own. */
#pragma once

#include <stdint.h>

enum guest_errno {
    GUEST_EPERM = 1,
    GUEST_ESRCH = 3,
    GUEST_EINTR = 4,
    GUEST_EBADF = 9,
    GUEST_ECHILD = 10,
    GUEST_EAGAIN = 11,
    GUEST_ENOMEM = 12,
    GUEST_EFAULT = 14,
    GUEST_EEXIST = 17,
    GUEST_EINVAL = 22,
    GUEST_ENOTTY = 25,
    GUEST_ESPIPE = 29,
    GUEST_EDEADLK = 35,
    GUEST_ENOSYS = 38,
    GUEST_ETIMEDOUT = 110,
    /* The guest never sees these. */
    /** The thread sleeps, and the call is performed again. */
    CALL_WAITS = 512,
    /** EINTR, unless the signal's handler has SA_RESTART. */
    CALL_MAY_RESTART,
};

static inline uint64_t failure(enum guest_errno number)
{
    return -(uint64_t)number;
}
