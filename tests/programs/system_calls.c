/* Exits with 0 if the kernel answers as Linux does. QEMU leaves out what qemu-user lacks. */
#include "kernel.h"

#include <asm/poll.h>
#include <asm/stat.h>
#include <linux/futex.h>
#include <linux/mman.h>
#include <linux/resource.h>
#include <linux/stat.h>
#include <linux/time.h>
#include <linux/utsname.h>

enum {
    /** A whole number of pages everywhere. */
    BLOCK = 8192,
    WRITABLE = PROT_READ | PROT_WRITE,
    PRIVATE = MAP_PRIVATE | MAP_ANONYMOUS,
};

// qemu-user maps all of a 32-bit guest's addresses beforehand, so none is free.
#if defined(QEMU) && !defined(__LP64__)
#define RESERVES_ADDRESSES
#endif

static void check_memory(void)
{
    char *const wanted = (char *)(sizeof(long) == 8 ? 0x200000000 : 0x20000000);
    CHECK(CALL(mmap, wanted, 2L * BLOCK, WRITABLE, PRIVATE | MAP_FIXED_NOREPLACE, -1) ==
          (long)wanted);
#ifndef QEMU
    CHECK(CALL(mmap, wanted, BLOCK, WRITABLE, PRIVATE | MAP_FIXED_NOREPLACE, -1) == -EEXIST);
#endif
    CHECK(CALL(mmap, wanted + 8L * BLOCK, BLOCK, PROT_WRITE, PRIVATE, -1) ==
          (long)wanted + 8L * BLOCK);
    CHECK(*(volatile char *)(wanted + 8L * BLOCK) == 0);
    CHECK(CALL(mmap, 0, 0, WRITABLE, PRIVATE, -1) == -EINVAL);

    wanted[1] = wanted[BLOCK + 1] = 7;
    CHECK(CALL(madvise, wanted, BLOCK, MADV_DONTNEED) == 0 && wanted[1] == 0);
#ifndef RESERVES_ADDRESSES
    CHECK(CALL(mremap, wanted, 2L * BLOCK, 3L * BLOCK, 0) == (long)wanted);
    CHECK(CALL(mremap, wanted, 3L * BLOCK, 16L * BLOCK, 0) == -ENOMEM);
    char *moved = (char *)CALL(mremap, wanted, 3L * BLOCK, 16L * BLOCK, MREMAP_MAYMOVE);
    CHECK((unsigned long)moved < -4096UL && moved != wanted && moved[BLOCK + 1] == 7 &&
          moved[15L * BLOCK] == 0);
    CHECK(CALL(mprotect, wanted, BLOCK, PROT_READ) == -ENOMEM);
    CHECK(CALL(mprotect, wanted + 4L * BLOCK, BLOCK, PROT_READ) == -ENOMEM);
#endif

    char *heap = (char *)CALL(brk, 0);
    CHECK(CALL(brk, heap + 3L * BLOCK) == (long)heap + 3L * BLOCK);
    heap[2L * BLOCK] = 1;
    CHECK(CALL(brk, heap) == (long)heap);
    CHECK(CALL(brk, heap + 3L * BLOCK) == (long)heap + 3L * BLOCK && heap[2L * BLOCK] == 0);
}

static long long nanoseconds(int clock)
{
    struct timespec time = {0};
    CHECK(CALL(clock_gettime, clock, &time) == 0);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static void check_time(void)
{
    struct timeval day = {0};
    struct timespec span = {0, 20000000};
    long long before = nanoseconds(CLOCK_REALTIME);
    CHECK(CALL(gettimeofday, &day) == 0);
    long long now = day.tv_sec * 1000000000LL + day.tv_usec * 1000LL;
    CHECK(day.tv_sec > 0 && before < now + 1000 && now <= nanoseconds(CLOCK_REALTIME));
#ifdef __NR_time
    CHECK((unsigned long)(CALL(time) - day.tv_sec + 1) < 60);
#endif
    before = nanoseconds(CLOCK_MONOTONIC);
    int word = 1;
    CHECK(CALL(nanosleep, &span) == 0 && CALL(clock_nanosleep, CLOCK_MONOTONIC, 0, &span) == 0);
    CHECK(CALL(futex, &word, FUTEX_WAIT_PRIVATE, 0, &span) == -EAGAIN);
    CHECK(CALL(futex, &word, FUTEX_WAIT_PRIVATE, 1, &span) == -ETIMEDOUT);
    CHECK(nanoseconds(CLOCK_MONOTONIC) - before >= 3 * span.tv_nsec);
    span.tv_nsec = 1000000000;
    CHECK(CALL(nanosleep, &span) == -EINVAL && CALL(clock_gettime, 99, &span) == -EINVAL);
    CHECK(CALL(clock_getres, CLOCK_MONOTONIC, &span) == 0 && span.tv_sec == 0 && span.tv_nsec > 0);
}

static void check_process(void)
{
    struct new_utsname names = {0};
    struct rlimit limit = {0};
    unsigned long cpus[128];
    unsigned char random[1000] = {0};
    CHECK(CALL(uname, &names) == 0 && names.sysname[0] == 'L' && names.release[0] >= '4');
    CHECK(CALL(getrlimit, RLIMIT_NOFILE, &limit) == 0 && limit.rlim_max != RLIM_INFINITY);
    limit.rlim_cur = 10;
    CHECK(CALL(setrlimit, RLIMIT_NOFILE, &limit) == 0);
    struct rlimit64 wide = {0};
    CHECK(CALL(prlimit64, 0, RLIMIT_NOFILE, 0, &wide) == 0 && wide.rlim_cur == 10);
    CHECK(CALL(sched_getaffinity, 0, sizeof cpus, cpus) >= 4 && CALL(sched_yield) == 0);
    CHECK(CALL(getrandom, random, sizeof random) == sizeof random);
    CHECK(CALL(getuid) == CALL(geteuid) && CALL(getppid) != CALL(getpid));
    CHECK(CALL(wait4, -1) == -ECHILD);
    CHECK(call(999, 0, 0, 0, 0, 0) == -ENOSYS);
}

/** Standard output must be a pipe. */
static void check_streams(void)
{
#if defined(__sparc__) || defined(__arm__)
    struct stat64 status;
    CHECK(CALL(fstat64, 1, &status) == 0);
#else
    struct stat status = {0};
    CHECK(CALL(fstat, 1, &status) == 0);
#endif
    CHECK(S_ISFIFO(status.st_mode) && status.st_nlink == 1 && status.st_blksize >= 4096);
    CHECK(status.st_uid == CALL(getuid) && status.st_size == 0);
    CHECK(CALL(lseek, 1, 0, 1) == -ESPIPE);
    struct pollfd streams[] = {{1, POLLOUT, 0}, {9, POLLIN, 0}, {-1, POLLIN, 0}};
    CHECK(CALL(ppoll, streams, 3) == 2 && streams[0].revents == POLLOUT &&
          streams[1].revents == POLLNVAL);
    CHECK(CALL(close, 1) == 0 && CALL(write, 1, "x", 1) == -EBADF);
}

static struct {
    int number;
    int code;
    int pid;
    unsigned long long mask;
    stack_t stack;
    long stack_change;
} seen[4];
static volatile int seen_count;
static char spare_stack[65536];

static unsigned long long blocked(void)
{
    unsigned long long set = 0;
    CALL(rt_sigprocmask, SIG_BLOCK, 0, &set, 8);
    return set;
}

static void note(int number, siginfo_t *info, void *context)
{
    (void)context;
    int i = seen_count++;
    seen[i].number = number;
    seen[i].code = info->si_code;
    seen[i].pid = info->si_pid;
    seen[i].mask = blocked();
    CALL(sigaltstack, 0, &seen[i].stack);
    stack_t other = {spare_stack, 0, sizeof spare_stack};
    if (seen[i].stack.ss_flags == SS_ONSTACK)
        seen[i].stack_change = CALL(sigaltstack, &other);
}

static void send(int number)
{
    CHECK(CALL(tgkill, CALL(getpid), CALL(gettid), number) == 0);
}

static void check_delivery(void)
{
    CHECK(handle(SIGKILL, note, 0) == -EINVAL && handle(SIGSTOP, note, 0) == -EINVAL);
    CHECK(CALL(kill, 0x7ffffff0, 0) == -ESRCH);
    handle(SIGUSR1, note, 0);
    send(SIGUSR1);
    CHECK(seen_count == 1 && seen[0].code == SI_TKILL && seen[0].pid == CALL(getpid));
    CHECK(seen[0].mask == SET_OF(SIGUSR1) && blocked() == 0);

    handle(SIGWINCH, note, SA_NODEFER | SA_RESETHAND);
    CALL(kill, CALL(getpid), SIGWINCH);
    send(SIGWINCH);
    CHECK(seen_count == 2 && seen[1].code == SI_USER && seen[1].mask == 0);
}

static void check_pending(void)
{
    unsigned long long both = SET_OF(SIGUSR1) | SET_OF(SIGUSR2);
    unsigned long long none = 0;
    unsigned long long set = 0;
    seen_count = 0;
    handle(SIGUSR2, note, 0);
    CALL(rt_sigprocmask, SIG_BLOCK, &both, 0, 8);
    send(SIGUSR1), send(SIGUSR1), send(SIGUSR2);
    CHECK(CALL(rt_sigpending, &set, 8) == 0 && set == both && seen_count == 0);
    CALL(rt_sigprocmask, SIG_UNBLOCK, &both, 0, 8);
    CHECK(seen_count == 2 && blocked() == 0);
#ifndef QEMU
    CHECK(seen[0].number == SIGUSR2 && seen[1].number == SIGUSR1);
#endif

    CALL(rt_sigprocmask, SIG_BLOCK, &both, 0, 8);
    send(SIGUSR1);
    CHECK(CALL(rt_sigsuspend, &none, 8) == -EINTR && seen_count == 3 && blocked() == both);

    siginfo_t info = {0};
    const struct timespec no_time = {0, 0};
    set = SET_OF(40);
    CALL(rt_sigprocmask, SIG_SETMASK, &set, 0, 8);
    send(40), send(40);
    CHECK(CALL(rt_sigtimedwait, &set, &info, &no_time, 8) == 40 && info.si_signo == 40);
    CHECK(CALL(rt_sigtimedwait, &set, 0, &no_time, 8) == 40);
    CHECK(CALL(rt_sigtimedwait, &set, 0, &no_time, 8) == -EAGAIN);
}

static void check_stacks(void)
{
    stack_t stack = {spare_stack, 0, 100};
    seen_count = 0;
    CHECK(CALL(sigaltstack, &stack) == -ENOMEM);
    stack.ss_size = sizeof spare_stack;
    CHECK(CALL(sigaltstack, &stack) == 0);
    handle(SIGUSR1, note, SA_ONSTACK);
    send(SIGUSR1);
    CHECK(seen[0].stack.ss_flags == SS_ONSTACK && seen[0].stack_change == -EPERM);
#ifndef QEMU
    const int disarms = (int)(1U << 31);
    stack.ss_flags = disarms;
    CHECK(CALL(sigaltstack, &stack) == 0);
    send(SIGUSR1);
    CHECK(seen[1].stack.ss_flags == SS_DISABLE);
    CHECK(CALL(sigaltstack, 0, &stack) == 0 && stack.ss_flags == disarms &&
          stack.ss_sp == spare_stack);
#endif
}

int main(void)
{
    check_memory();
    check_time();
    check_process();
    check_streams();
    check_delivery();
    check_pending();
    check_stacks();
    return 0;
}
