/* How a system call fails. The numbers are alike on all our architectures, but SPARC's ENOSYS. */
#pragma once

#include <stdint.h>

enum guest_errno {
    GUEST_EBADF = 9,
    GUEST_EAGAIN = 11,
    GUEST_ENOMEM = 12,
    GUEST_EFAULT = 14,
    GUEST_EINVAL = 22,
    GUEST_ENOSYS = 38,
};

static inline uint64_t failure(enum guest_errno number)
{
    return -(uint64_t)number;
}
