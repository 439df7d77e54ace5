/* The system calls, by subject. syscalls.c has their numbers. */
#pragma once

#include "emulated/linux/errors.h"
#include "emulated/linux/process.h"
#include "emulated/linux/user_memory.h"

/** Takes the call's six arguments, and returns its result or a failure(). */
typedef uint64_t syscall_handler(struct process *process, const uint64_t *args);

/** A call that need not return to its caller. Returns false if the run is over. */
typedef bool syscall_diversion(struct process *process, const uint64_t *args, struct error *error);

/** For a diversion that does return. */
void syscall_finish(struct process *process, uint64_t result);

/** 0 stands for the caller too. */
static inline bool is_own_pid(uint64_t pid)
{
    return (uint32_t)pid == 0 || (uint32_t)pid == GUEST_PID;
}

/* memory_calls.c */
syscall_handler sys_brk, sys_mmap, sys_mmap2, sys_munmap, sys_mprotect, sys_mremap, sys_madvise,
    sys_cacheflush;

/* probe_calls.c */
syscall_handler sys_mincore, sys_msync, sys_process_vm_readv;

/* time_calls.c */
syscall_handler sys_clock_gettime, sys_clock_getres, sys_gettimeofday, sys_time, sys_times,
    sys_getrusage, sys_nanosleep, sys_clock_nanosleep;

/** The second word of a `struct timeval`: a long, or an int on SPARC, our one big-endian CPU. */
static inline uint64_t microseconds_word(const struct arch *arch, uint64_t time)
{
    return word_of_ints(arch, (uint32_t)(time % SECOND / MICROSECOND), 0);
}

/* timers.c */
syscall_handler sys_setitimer, sys_getitimer, sys_alarm, sys_timer_create, sys_timer_settime,
    sys_timer_gettime, sys_timer_delete;

/* futex.c */
syscall_handler sys_futex, sys_set_robust_list, sys_get_robust_list;
/** Tells those who wait for the running thread's robust mutexes that it has died. */
void futex_abandon_robust(struct process *process);
/** Returns how many it woke. */
uint64_t futex_wake(struct process *process, uint64_t address, uint32_t limit);

/* thread_calls.c */
syscall_diversion sys_clone, sys_fork, sys_exit;
syscall_handler sys_gettid, sys_set_tid_address, sys_sched_yield, sys_prctl, sys_membarrier,
    sys_scheduling_default, sys_sched_getparam;

/* syscalls.c */
syscall_diversion sys_exit_group;

/* process_calls.c */
syscall_handler sys_getpid, sys_getppid, sys_getuid, sys_getresuid, sys_getgroups, sys_uname,
    sys_sysinfo, sys_getrlimit, sys_setrlimit, sys_prlimit, sys_sched_getaffinity, sys_getcpu,
    sys_wait4, sys_getrandom, sys_arch_prctl, sys_set_tls;

/* signal_calls.c */
syscall_handler sys_sigaction, sys_sigprocmask, sys_sigaltstack, sys_sigpending, sys_sigsuspend,
    sys_pause, sys_sigtimedwait, sys_kill, sys_tkill, sys_tgkill, sys_sigqueueinfo,
    sys_tgsigqueueinfo;
