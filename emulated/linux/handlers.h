/* The system calls that return, by subject. syscalls.c has their numbers. */
#pragma once

#include "emulated/linux/errors.h"
#include "emulated/linux/process.h"
#include "emulated/linux/user_memory.h"

/** Takes the call's six arguments, and returns its result or a failure(). */
typedef uint64_t syscall_handler(struct process *process, const uint64_t *args);

/** 0 stands for the caller too. */
static inline bool is_own_pid(uint64_t pid)
{
    return (uint32_t)pid == 0 || (uint32_t)pid == GUEST_PID;
}

/* memory_calls.c */
syscall_handler sys_brk, sys_mmap, sys_munmap, sys_mprotect, sys_mremap, sys_madvise;

/* stream_calls.c */
syscall_handler sys_read, sys_write, sys_writev, sys_close, sys_fstat, sys_fstatat, sys_lseek,
    sys_ioctl, sys_fcntl, sys_poll, sys_ppoll;

/* time_calls.c */
syscall_handler sys_clock_gettime, sys_clock_getres, sys_gettimeofday, sys_time, sys_times,
    sys_getrusage, sys_nanosleep, sys_clock_nanosleep, sys_futex;

/** Lets the time in a guest's `struct timespec` pass. A null address means no limit. */
uint64_t sleep_for(struct process *process, uint64_t timespec_address);

/* process_calls.c */
syscall_handler sys_getpid, sys_getppid, sys_getuid, sys_uname, sys_sysinfo, sys_getrlimit,
    sys_setrlimit, sys_prlimit, sys_sched_getaffinity, sys_sched_yield, sys_getcpu, sys_wait4,
    sys_getrandom, sys_arch_prctl;

/* signal_calls.c */
syscall_handler sys_sigaction, sys_sigprocmask, sys_sigaltstack, sys_sigpending, sys_sigsuspend,
    sys_pause, sys_sigtimedwait, sys_kill, sys_tkill, sys_tgkill, sys_sigqueueinfo;
