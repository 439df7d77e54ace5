/* How a system call fails. These are the usual numbers; SPARC's finish_syscall has its own. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum guest_errno {
    GUEST_EPERM = 1,
    GUEST_ENOENT = 2,
    GUEST_ESRCH = 3,
    GUEST_EINTR = 4,
    GUEST_EIO = 5,
    GUEST_ENXIO = 6,
    GUEST_EBADF = 9,
    GUEST_ECHILD = 10,
    GUEST_EAGAIN = 11,
    GUEST_ENOMEM = 12,
    GUEST_EACCES = 13,
    GUEST_EFAULT = 14,
    GUEST_EBUSY = 16,
    GUEST_EEXIST = 17,
    GUEST_ENODEV = 19,
    GUEST_ENOTDIR = 20,
    GUEST_EISDIR = 21,
    GUEST_EINVAL = 22,
    GUEST_ENOTTY = 25,
    GUEST_ESPIPE = 29,
    GUEST_EPIPE = 32,
    GUEST_ERANGE = 34,
    GUEST_EDEADLK = 35,
    GUEST_ENAMETOOLONG = 36,
    GUEST_ENOSYS = 38,
    GUEST_ENOTEMPTY = 39,
    GUEST_ELOOP = 40,
    GUEST_ENOTSOCK = 88,
    GUEST_EOPNOTSUPP = 95,
    GUEST_EAFNOSUPPORT = 97,
    GUEST_ETIMEDOUT = 110,
    /* The guest never sees these. */
    /** The thread sleeps, and the call is performed again. */
    CALL_WAITS = 512,
    /** EINTR, unless the signal's handler has SA_RESTART. */
    CALL_MAY_RESTART,
    /* The run ends, at a limit. */
    OPENS_TOO_MANY,
    WRITES_TOO_MUCH,
    /** The run ends with the process's `refusal`. */
    ENDS_THE_RUN,
};

static inline uint64_t failure(enum guest_errno number)
{
    return -(uint64_t)number;
}

static inline bool is_failure(uint64_t result)
{
    return result > -UINT64_C(4096);
}
