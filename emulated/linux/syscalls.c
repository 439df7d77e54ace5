#include "emulated/linux/syscalls.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/engine/address_space.h"
#include "emulated/linux/file_calls.h"
#include "emulated/linux/jit_list.h"
#include "emulated/linux/process_files.h"
#include "emulated/linux/signals.h"

#include <stdio.h>

/** It has a handler or a diversion. */
struct syscall {
    const char *name;
    uint32_t numbers[SYSCALL_ABI_COUNT];
    syscall_handler *handler;
    syscall_diversion *divert;
};

/** `how` is such as "aborted". */
static bool report_end(const struct process *process, const char *how, uint64_t number,
                       struct error *error)
{
    const struct engine *engine = &process->engine;
    char count[24] = "";
    if (number)
        snprintf(count, sizeof count, " %lu", number);
    const char *words = process->descriptors.last_words;
    return FAIL(error, "the guest %s%s at %s%s%s", how, count,
                image_describe(engine->guest->image, engine->thread->site->pc).text,
                *words ? "; its last output: " : "", words);
}

/** Linux builds the frames of all that are due before any handler runs, so the last runs first. */
static bool deliver_unblocked(struct process *process, struct error *error)
{
    struct signal_state *signals = &process->task->signals;
    struct signal_info info;
    while (signal_take(process, ~signals->blocked, &info)) {
        if (signal_is_ignored(process, info.number))
            continue;
        if (!signal_is_handled(process, info.number))
            return info.number == GUEST_SIGABRT
                       ? report_end(process, "aborted", 0, error)
                       : report_end(process, "was killed by signal", info.number, error);
        if (!signal_raise_pending(process, &info, error))
            return false;
    }
    return true;
}

bool deliver_pending_signals(struct process *process, struct error *error)
{
    struct signal_state *signals = &process->task->signals;
    if (!deliver_unblocked(process, error))
        return false;
    if (!signals->has_saved_mask)
        return true;
    signals->blocked = signals->saved_mask;
    signals->has_saved_mask = false;
    return deliver_unblocked(process, error);
}

void process_resume_at(struct process *process, uint64_t pc)
{
    process->task->is_in_call = false;
    process->task->resume_pc = pc;
    process->task->resume_npc = pc + process->engine.arch->instruction_size;
    engine_jump(&process->engine, pc, 0);
}

void syscall_finish(struct process *process, uint64_t result)
{
    struct engine *engine = &process->engine;
    engine->arch->port->finish_syscall(engine, result);
    process_resume_at(process, engine->thread->site->pc + engine->thread->site->instruction.size);
}

static bool change_modules(struct engine *engine, bool is_load, uint64_t index, struct error *error)
{
    struct address_text place = image_describe(engine->guest->image, engine->thread->site->pc);
    if (index >= engine->guest->image->module_count)
        return FAIL(error, "there is no module number %lu for the call at %s", index, place.text);
    const struct module *module = &engine->guest->image->modules[index];
    if (is_load)
        return address_space_load_module(engine, module, error);
    if (memory_module_at(engine->guest->map, module->start) != module)
        return FAIL(error, "%s is not loaded when %s unloads it", module->name, place.text);
    return address_space_unmap(engine, module->start, page_align_up(engine->arch, module->end)) ||
           FAIL(error, "cannot unload %s", module->name);
}

static bool return_from_signal(struct process *process, const uint64_t *args, struct error *error)
{
    (void)args;
    return signal_return(process, error) && deliver_pending_signals(process, error);
}

bool sys_exit_group(struct process *process, const uint64_t *args, struct error *error)
{
    uint64_t status = args[0] & 0xff;
    char how[64];
    snprintf(how, sizeof how,
             process->launch.exit_status ? "exited with status %lu, not %u,"
                                         : "exited with status %lu",
             status, process->launch.exit_status);
    process->has_exited = status == process->launch.exit_status;
    return !process->has_exited && report_end(process, how, 0, error);
}

#define NONE UINT32_MAX

/** The numbers are x86_64's, those of <asm-generic/unistd.h>, and SPARC's. */
static const struct syscall syscalls[] = {
    {"brk", {12, 214, 17}, .handler = sys_brk},
    {"mmap", {9, 222, 71}, .handler = sys_mmap},
    {"munmap", {11, 215, 73}, .handler = sys_munmap},
    {"mprotect", {10, 226, 74}, .handler = sys_mprotect},
    {"mremap", {25, 216, 250}, .handler = sys_mremap},
    {"madvise", {28, 233, 75}, .handler = sys_madvise},
    {"mincore", {27, 232, 78}, .handler = sys_mincore},
    {"msync", {26, 227, 65}, .handler = sys_msync},
    {"process_vm_readv", {310, 270, 338}, .handler = sys_process_vm_readv},
    {"read", {0, 63, 3}, .handler = sys_read},
    {"readv", {19, 65, 120}, .handler = sys_readv},
    {"pread64", {17, 67, 67}, .handler = sys_pread},
    {"preadv", {295, 69, 324}, .handler = sys_preadv},
    {"recvfrom", {45, 207, 125}, .handler = sys_recvfrom},
    {"write", {1, 64, 4}, .handler = sys_write},
    {"writev", {20, 66, 121}, .handler = sys_writev},
    {"pwrite64", {18, 68, 68}, .handler = sys_pwrite},
    {"pwritev", {296, 70, 325}, .handler = sys_pwritev},
    {"sendto", {44, 206, 133}, .handler = sys_sendto},
    {"lseek", {8, 62, 19}, .handler = sys_lseek},
    {"_llseek", {NONE, NONE, 236}, .handler = sys_llseek},
    {"ftruncate", {77, 46, 130}, .handler = sys_ftruncate},
    {"truncate", {76, 45, 129}, .handler = sys_truncate},
    {"fallocate", {285, 47, 314}, .handler = sys_fallocate},
    {"openat", {257, 56, 284}, .handler = sys_openat},
    {"open", {2, NONE, 5}, .handler = sys_open},
    {"creat", {85, NONE, 8}, .handler = sys_creat},
    {"faccessat2", {439, 439, 439}, .handler = sys_faccessat2},
    {"faccessat", {269, 48, 296}, .handler = sys_faccessat},
    {"access", {21, NONE, 33}, .handler = sys_access},
    {"readlinkat", {267, 78, 294}, .handler = sys_readlinkat},
    {"readlink", {89, NONE, 58}, .handler = sys_readlink},
    {"getcwd", {79, 17, 119}, .handler = sys_getcwd},
    {"chdir", {80, 49, 12}, .handler = sys_chdir},
    {"fchdir", {81, 50, 176}, .handler = sys_fchdir},
    {"umask", {95, 166, 60}, .handler = sys_umask},
    {"mkdirat", {258, 34, 285}, .handler = sys_mkdirat},
    {"mkdir", {83, NONE, 136}, .handler = sys_mkdir},
    {"unlinkat", {263, 35, 290}, .handler = sys_unlinkat},
    {"unlink", {87, NONE, 10}, .handler = sys_unlink},
    {"rmdir", {84, NONE, 137}, .handler = sys_rmdir},
    {"renameat2", {316, 276, 345}, .handler = sys_renameat2},
    {"renameat", {264, 38, 291}, .handler = sys_renameat},
    {"rename", {82, NONE, 128}, .handler = sys_rename},
    {"symlinkat", {266, 36, 293}, .handler = sys_symlinkat},
    {"symlink", {88, NONE, 57}, .handler = sys_symlink},
    {"linkat", {265, 37, 292}, .handler = sys_linkat},
    {"link", {86, NONE, 9}, .handler = sys_link},
    {"fstat", {5, 80, NONE}, .handler = sys_fstat},
    {"fstat64", {NONE, NONE, 63}, .handler = sys_fstat},
    {"newfstatat", {262, 79, NONE}, .handler = sys_fstatat},
    {"fstatat64", {NONE, NONE, 289}, .handler = sys_fstatat},
    {"stat", {4, NONE, NONE}, .handler = sys_stat},
    {"stat64", {NONE, NONE, 139}, .handler = sys_stat},
    {"lstat", {6, NONE, NONE}, .handler = sys_lstat},
    {"lstat64", {NONE, NONE, 132}, .handler = sys_lstat},
    {"statfs", {137, 43, 157}, .handler = sys_statfs},
    {"fstatfs", {138, 44, 158}, .handler = sys_fstatfs},
    {"getdents64", {217, 61, 154}, .handler = sys_getdents64},
    {"fchmod", {91, 52, 124}, .handler = sys_fchmod},
    {"fchmodat", {268, 53, 295}, .handler = sys_fchmodat},
    {"chmod", {90, NONE, 15}, .handler = sys_chmod},
    {"fchownat", {260, 54, 287}, .handler = sys_fchownat},
    {"chown", {92, NONE, 13}, .handler = sys_chown},
    {"fchown", {93, 55, 123}, .handler = sys_needs_no_work},
    {"utimensat", {280, 88, 310}, .handler = sys_utimensat},
    {"getxattr", {191, 8, 172}, .handler = sys_xattr},
    {"lgetxattr", {192, 9, 173}, .handler = sys_xattr},
    {"fgetxattr", {193, 10, 177}, .handler = sys_xattr},
    {"listxattr", {194, 11, 178}, .handler = sys_xattr},
    {"llistxattr", {195, 12, 179}, .handler = sys_xattr},
    {"flistxattr", {196, 13, 180}, .handler = sys_xattr},
    {"setxattr", {188, 5, 169}, .handler = sys_xattr},
    {"lsetxattr", {189, 6, 170}, .handler = sys_xattr},
    {"fsetxattr", {190, 7, 171}, .handler = sys_xattr},
    {"close", {3, 57, 6}, .handler = sys_close},
    {"close_range", {436, 436, 436}, .handler = sys_close_range},
    {"dup", {32, 23, 41}, .handler = sys_dup},
    {"dup2", {33, NONE, 90}, .handler = sys_dup2},
    {"dup3", {292, 24, 320}, .handler = sys_dup3},
    {"fcntl", {72, 25, 92}, .handler = sys_fcntl},
    {"ioctl", {16, 29, 54}, .handler = sys_ioctl},
    {"fsync", {74, 82, 95}, .handler = sys_needs_no_work},
    {"fdatasync", {75, 83, 253}, .handler = sys_needs_no_work},
    {"flock", {73, 32, 131}, .handler = sys_needs_no_work},
    {"fadvise64", {221, 223, 209}, .handler = sys_needs_no_work},
    {"pipe", {22, NONE, NONE}, .handler = sys_pipe},
    {"pipe2", {293, 59, 321}, .handler = sys_pipe2},
    {"socket", {41, 198, 97}, .handler = sys_socket},
    {"socketpair", {53, 199, 135}, .handler = sys_socketpair},
    {"shutdown", {48, 210, 134}, .handler = sys_shutdown},
    {"eventfd2", {290, 19, 318}, .handler = sys_eventfd2},
    {"memfd_create", {319, 279, 348}, .handler = sys_memfd_create},
    {"poll", {7, NONE, 153}, .handler = sys_poll},
    {"ppoll", {271, 73, 298}, .handler = sys_ppoll},
    {"select", {23, NONE, 93}, .handler = sys_select},
    {"pselect6", {270, 72, 297}, .handler = sys_pselect6},
    {"epoll_create", {213, NONE, 193}, .handler = sys_epoll_create},
    {"epoll_create1", {291, 20, 319}, .handler = sys_epoll_create1},
    {"epoll_ctl", {233, 21, 194}, .handler = sys_epoll_ctl},
    {"epoll_wait", {232, NONE, 195}, .handler = sys_epoll_wait},
    {"epoll_pwait", {281, 22, 309}, .handler = sys_epoll_pwait},
    {"clock_gettime", {228, 113, 257}, .handler = sys_clock_gettime},
    {"clock_getres", {229, 114, 258}, .handler = sys_clock_getres},
    {"gettimeofday", {96, 169, 116}, .handler = sys_gettimeofday},
    {"time", {201, NONE, NONE}, .handler = sys_time},
    {"times", {100, 153, 43}, .handler = sys_times},
    {"getrusage", {98, 165, 117}, .handler = sys_getrusage},
    {"nanosleep", {35, 101, 249}, .handler = sys_nanosleep},
    {"clock_nanosleep", {230, 115, 259}, .handler = sys_clock_nanosleep},
    {"futex", {202, 98, 142}, .handler = sys_futex},
    {"set_robust_list", {273, 99, 300}, .handler = sys_set_robust_list},
    {"get_robust_list", {274, 100, 301}, .handler = sys_get_robust_list},
    {"setitimer", {38, 103, 83}, .handler = sys_setitimer},
    {"getitimer", {36, 102, 86}, .handler = sys_getitimer},
    {"alarm", {37, NONE, 27}, .handler = sys_alarm},
    {"timer_create", {222, 107, 266}, .handler = sys_timer_create},
    {"timer_settime", {223, 110, 262}, .handler = sys_timer_settime},
    {"timer_gettime", {224, 108, 263}, .handler = sys_timer_gettime},
    {"timer_delete", {226, 111, 265}, .handler = sys_timer_delete},
    {"prctl", {157, 167, 147}, .handler = sys_prctl},
    {"membarrier", {324, 283, 351}, .handler = sys_membarrier},
    {"sched_getparam", {143, 121, 242}, .handler = sys_sched_getparam},
    {"sched_getscheduler", {145, 120, 244}, .handler = sys_scheduling_default},
    {"sched_get_priority_max", {146, 125, 246}, .handler = sys_scheduling_default},
    {"sched_get_priority_min", {147, 126, 247}, .handler = sys_scheduling_default},
    {"sched_setaffinity", {203, 122, 261}, .handler = sys_scheduling_default},
    {"getpid", {39, 172, 20}, .handler = sys_getpid},
    {"gettid", {186, 178, 143}, .handler = sys_gettid},
    {"set_tid_address", {218, 96, 166}, .handler = sys_set_tid_address},
    {"getppid", {110, 173, 197}, .handler = sys_getppid},
    {"getuid", {102, 174, 24}, .handler = sys_getuid},
    {"geteuid", {107, 175, 49}, .handler = sys_getuid},
    {"getgid", {104, 176, 47}, .handler = sys_getuid},
    {"getegid", {108, 177, 50}, .handler = sys_getuid},
    {"getresuid", {118, 148, 109}, .handler = sys_getresuid},
    {"getresgid", {120, 150, 111}, .handler = sys_getresuid},
    {"getgroups", {115, 158, 79}, .handler = sys_getgroups},
    {"getpgrp", {111, NONE, 81}, .handler = sys_getpid},
    {"getpgid", {121, 155, 224}, .handler = sys_getpid},
    {"getsid", {124, 156, 252}, .handler = sys_getpid},
    {"uname", {63, 160, 189}, .handler = sys_uname},
    {"sysinfo", {99, 179, 214}, .handler = sys_sysinfo},
    {"getrlimit", {97, 163, 144}, .handler = sys_getrlimit},
    {"setrlimit", {160, 164, 145}, .handler = sys_setrlimit},
    {"prlimit64", {302, 261, 331}, .handler = sys_prlimit},
    {"sched_getaffinity", {204, 123, 260}, .handler = sys_sched_getaffinity},
    {"sched_yield", {24, 124, 245}, .handler = sys_sched_yield},
    {"getcpu", {309, 168, 308}, .handler = sys_getcpu},
    {"wait4", {61, 260, 7}, .handler = sys_wait4},
    {"getrandom", {318, 278, 347}, .handler = sys_getrandom},
    {"arch_prctl", {158, NONE, NONE}, .handler = sys_arch_prctl},
    {"rt_sigaction", {13, 134, 102}, .handler = sys_sigaction},
    {"rt_sigprocmask", {14, 135, 103}, .handler = sys_sigprocmask},
    {"sigaltstack", {131, 132, 28}, .handler = sys_sigaltstack},
    {"rt_sigpending", {127, 136, 104}, .handler = sys_sigpending},
    {"rt_sigsuspend", {130, 133, 107}, .handler = sys_sigsuspend},
    {"pause", {34, NONE, 29}, .handler = sys_pause},
    {"rt_sigtimedwait", {128, 137, 105}, .handler = sys_sigtimedwait},
    {"kill", {62, 129, 37}, .handler = sys_kill},
    {"tkill", {200, 130, 187}, .handler = sys_tkill},
    {"tgkill", {234, 131, 211}, .handler = sys_tgkill},
    {"rt_sigqueueinfo", {129, 138, 106}, .handler = sys_sigqueueinfo},
    {"rt_tgsigqueueinfo", {297, 240, 326}, .handler = sys_tgsigqueueinfo},
    {"rt_sigreturn", {15, 139, 101}, .divert = return_from_signal},
    {"exit", {60, 93, 1}, .divert = sys_exit},
    {"exit_group", {231, 94, 188}, .divert = sys_exit_group},
    {"clone", {56, 220, 217}, .divert = sys_clone},
    {"fork", {57, NONE, 2}, .divert = sys_fork},
    {"vfork", {58, NONE, 66}, .divert = sys_fork},
    {"execve", {59, 221, 59}, .divert = sys_fork},
};

static const struct syscall *find_syscall(const struct arch *arch, uint64_t number)
{
    for (size_t i = 0; number != NONE && i < COUNT_OF(syscalls); i++)
        if (syscalls[i].numbers[arch->linux_abi->syscall_abi] == number)
            return &syscalls[i];
    return NULL;
}

const char *syscall_name(const struct arch *arch, uint64_t number)
{
    const struct syscall *call = find_syscall(arch, number);
    return call ? call->name : NULL;
}

static bool perform_context_trap(struct process *process, struct error *error)
{
    struct engine *engine = &process->engine;
    struct task *task = process->task;
    struct context_trap trap = {task->signals.blocked, signals_pending_for(process, task),
                                .pc = engine->thread->site->pc};
    if (!engine->arch->linux_abi->perform_context_trap(engine, &trap))
        return report_end(process, "used a damaged context or stack", 0, error);
    task->signals.blocked = blockable(engine->arch, trap.blocked);
    task->resume_pc = trap.pc;
    task->resume_npc = trap.npc;
    engine_resume(engine, trap.pc, trap.npc);
    return deliver_pending_signals(process, error);
}

bool syscall_perform(struct process *process, struct error *error)
{
    struct engine *engine = &process->engine;
    uint64_t number = engine_register(engine, engine->arch->linux_abi->syscall_number_register);
    uint64_t args[SYSCALL_ARGUMENT_COUNT];
    for (size_t i = 0; i < COUNT_OF(args); i++)
        args[i] = engine_register(engine, engine->arch->linux_abi->syscall_arguments[i]);

    if (engine->thread->site->instruction.is_context_trap)
        return perform_context_trap(process, error);
    if (number == SYSCALL_NUMBER_LOAD_MODULE || number == SYSCALL_NUMBER_UNLOAD_MODULE) {
        syscall_finish(process, 0);
        bool ok = change_modules(engine, number == SYSCALL_NUMBER_LOAD_MODULE, args[0], error);
        jit_list_update(engine->guest);
        return ok;
    }
    const struct syscall *call = find_syscall(engine->arch, number);
    if (call && call->divert)
        return call->divert(process, args, error);
    uint64_t result = call ? call->handler(process, args) : failure(GUEST_ENOSYS);
    if (result == failure(ENDS_THE_RUN)) {
        *error = process->refusal;
        return false;
    }
    if (!check_file_limits(process, result, error))
        return false;
    if (call && result == failure(CALL_WAITS)) {
        process->task->is_in_call = true;
        process->task->call_name = call->name;
        return true;
    }
    if (result != failure(CALL_MAY_RESTART))
        syscall_finish(process, result);
    else if (signal_restarts_call(process))
        process_resume_at(process, engine->thread->site->pc);
    else
        syscall_finish(process, failure(GUEST_EINTR));
    return deliver_pending_signals(process, error);
}
