/* System calls and signal handlers without a C library, by the kernel's own headers. */
#pragma once

#include <stddef.h>

#include <asm/unistd.h>
#include <linux/errno.h>
#include <linux/signal.h>

#ifdef __arm__
#define __NR_mmap __NR_mmap2           // NOLINT(bugprone-reserved-identifier,cert-*)
#define __NR_getrlimit __NR_ugetrlimit // NOLINT(bugprone-reserved-identifier,cert-*)
#undef __NR_getuid
#undef __NR_geteuid
#define __NR_getuid __NR_getuid32   // NOLINT(bugprone-reserved-identifier,cert-*)
#define __NR_geteuid __NR_geteuid32 // NOLINT(bugprone-reserved-identifier,cert-*)
#endif
#ifndef SA_RESTORER
#define SA_RESTORER 0
#endif
#define SET_OF(number) (1ULL << ((number)-1))

/** Gives a result or -errno. Arguments that are left out are 0. */
#define CALL(...) CALL_WITH(__VA_ARGS__, 0, 0, 0, 0, 0, 0)
#define CALL_WITH(name, a, b, c, d, e, ...)                                                        \
    call(__NR_##name, (long)(a), (long)(b), (long)(c), (long)(d), (long)(e))

#define TEXT_OF(line) #line
#define TEXT(line) TEXT_OF(line)
#define CHECK(condition) check(condition, "line " TEXT(__LINE__), sizeof "line " TEXT(__LINE__) - 1)

static inline long call(long number, long a, long b, long c, long d, long e)
{
#if defined(__x86_64__)
    register long r10 __asm__("r10") = d, r8 __asm__("r8") = e, r9 __asm__("r9") = 0;
    __asm__ volatile("syscall"
                     : "+a"(number)
                     : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
                     : "rcx", "r11", "memory");
    return number;
#else
#if defined(__aarch64__)
    register long n __asm__("x8") = number;
#define ARGUMENT(index) __asm__("x" #index)
#define ENTER "svc 0"
#elif defined(__riscv)
    register long n __asm__("a7") = number;
#define ARGUMENT(index) __asm__("a" #index)
#define ENTER "ecall"
#elif defined(__arm__)
    register long n __asm__("r7") = number;
#define ARGUMENT(index) __asm__("r" #index)
#define ENTER "svc 0"
#else
    register long n __asm__("g1") = number;
#define ARGUMENT(index) __asm__("o" #index)
#define ENTER "ta 0x6d; bcs,a %%xcc, 1f; neg %%o0; 1:"
#endif
    register long r0 ARGUMENT(0) = a, r1 ARGUMENT(1) = b, r2 ARGUMENT(2) = c, r3 ARGUMENT(3) = d,
                     r4 ARGUMENT(4) = e, r5 ARGUMENT(5) = 0;
    __asm__ volatile(ENTER
                     : "+r"(r0)
                     : "r"(n), "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5)
                     : "cc", "memory");
    return r0;
#endif
}

static inline void check(int holds, const char *place, long length)
{
    if (!holds) {
        CALL(write, 2, place, length);
        CALL(exit, 1);
    }
}

void restore(void);
#if defined(__x86_64__)
__asm__("nop; restore: mov $" TEXT(__NR_rt_sigreturn) ", %rax; syscall");
#elif defined(__sparc__)
__asm__("restore: mov " TEXT(__NR_rt_sigreturn) ", %g1; ta 0x6d");
#endif

typedef void handler(int number, siginfo_t *info, void *context);

static inline long handle(int number, handler *function, unsigned long flags)
{
    long action[5] = {(long)function, (long)(flags | SA_SIGINFO)};
#if defined(__x86_64__)
    action[1] |= SA_RESTORER;
    action[2] = (long)restore;
#elif defined(__sparc__)
    return CALL(rt_sigaction, number, action, 0, (long)restore - 8, 8);
#endif
    return CALL(rt_sigaction, number, action, 0, 8);
}

void *memset(void *start, int byte, size_t size)
{
    for (volatile char *at = start; size > 0; size--)
        *at++ = (char)byte;
    return start;
}
