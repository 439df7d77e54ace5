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
    /** The arguments that are signed words, as a mask. */
    unsigned signed_arguments;
    /** The arguments that have 64 bits everywhere, as a mask. */
    unsigned offset_arguments;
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
    return signal_return(process, false, error) && deliver_pending_signals(process, error);
}

static bool return_from_plain_signal(struct process *process, const uint64_t *args,
                                     struct error *error)
{
    (void)args;
    return signal_return(process, true, error) && deliver_pending_signals(process, error);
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

/** The numbers are x86_64's, those of <asm-generic/unistd.h>, SPARC's and ARM's. */
static const struct syscall syscalls[] = {
    {"brk", {12, 214, 17, 45}, .handler = sys_brk},
    {"mmap", {9, 222, 71, NONE}, .handler = sys_mmap},
    {"mmap2", {NONE, NONE, NONE, 192}, .handler = sys_mmap2},
    {"munmap", {11, 215, 73, 91}, .handler = sys_munmap},
    {"mprotect", {10, 226, 74, 125}, .handler = sys_mprotect},
    {"mremap", {25, 216, 250, 163}, .handler = sys_mremap},
    {"madvise", {28, 233, 75, 220}, .handler = sys_madvise},
    {"mincore", {27, 232, 78, 219}, .handler = sys_mincore},
    {"msync", {26, 227, 65, 144}, .handler = sys_msync},
    {"process_vm_readv", {310, 270, 338, 376}, .handler = sys_process_vm_readv},
    {"read", {0, 63, 3, 3}, .handler = sys_read},
    {"readv", {19, 65, 120, 145}, .handler = sys_readv},
    {"pread64", {17, 67, 67, 180}, .handler = sys_pread, .offset_arguments = 1 << 3},
    {"preadv", {295, 69, 324, 361}, .handler = sys_preadv},
    {"recvfrom", {45, 207, 125, 292}, .handler = sys_recvfrom},
    {"recv", {NONE, NONE, NONE, 291}, .handler = sys_recv},
    {"write", {1, 64, 4, 4}, .handler = sys_write},
    {"writev", {20, 66, 121, 146}, .handler = sys_writev},
    {"pwrite64", {18, 68, 68, 181}, .handler = sys_pwrite, .offset_arguments = 1 << 3},
    {"pwritev", {296, 70, 325, 362}, .handler = sys_pwritev},
    {"sendto", {44, 206, 133, 290}, .handler = sys_sendto},
    {"send", {NONE, NONE, NONE, 289}, .handler = sys_send},
    {"lseek", {8, 62, 19, 19}, .handler = sys_lseek, .signed_arguments = 1 << 1},
    {"_llseek", {NONE, NONE, 236, 140}, .handler = sys_llseek},
    {"ftruncate", {77, 46, 130, 93}, .handler = sys_ftruncate},
    {"ftruncate64", {NONE, NONE, NONE, 194}, .handler = sys_ftruncate, .offset_arguments = 1 << 1},
    {"truncate", {76, 45, 129, 92}, .handler = sys_truncate},
    {"truncate64", {NONE, NONE, NONE, 193}, .handler = sys_truncate, .offset_arguments = 1 << 1},
    {"fallocate",
     {285, 47, 314, 352},
     .handler = sys_fallocate,
     .offset_arguments = 1 << 2 | 1 << 3},
    {"openat", {257, 56, 284, 322}, .handler = sys_openat},
    {"open", {2, NONE, 5, 5}, .handler = sys_open},
    {"creat", {85, NONE, 8, 8}, .handler = sys_creat},
    {"faccessat2", {439, 439, 439, 439}, .handler = sys_faccessat2},
    {"faccessat", {269, 48, 296, 334}, .handler = sys_faccessat},
    {"access", {21, NONE, 33, 33}, .handler = sys_access},
    {"readlinkat", {267, 78, 294, 332}, .handler = sys_readlinkat},
    {"readlink", {89, NONE, 58, 85}, .handler = sys_readlink},
    {"getcwd", {79, 17, 119, 183}, .handler = sys_getcwd},
    {"chdir", {80, 49, 12, 12}, .handler = sys_chdir},
    {"fchdir", {81, 50, 176, 133}, .handler = sys_fchdir},
    {"umask", {95, 166, 60, 60}, .handler = sys_umask},
    {"mkdirat", {258, 34, 285, 323}, .handler = sys_mkdirat},
    {"mkdir", {83, NONE, 136, 39}, .handler = sys_mkdir},
    {"unlinkat", {263, 35, 290, 328}, .handler = sys_unlinkat},
    {"unlink", {87, NONE, 10, 10}, .handler = sys_unlink},
    {"rmdir", {84, NONE, 137, 40}, .handler = sys_rmdir},
    {"renameat2", {316, 276, 345, 382}, .handler = sys_renameat2},
    {"renameat", {264, 38, 291, 329}, .handler = sys_renameat},
    {"rename", {82, NONE, 128, 38}, .handler = sys_rename},
    {"symlinkat", {266, 36, 293, 331}, .handler = sys_symlinkat},
    {"symlink", {88, NONE, 57, 83}, .handler = sys_symlink},
    {"linkat", {265, 37, 292, 330}, .handler = sys_linkat},
    {"link", {86, NONE, 9, 9}, .handler = sys_link},
    {"fstat", {5, 80, NONE, NONE}, .handler = sys_fstat},
    {"fstat64", {NONE, NONE, 63, 197}, .handler = sys_fstat},
    {"newfstatat", {262, 79, NONE, NONE}, .handler = sys_fstatat},
    {"fstatat64", {NONE, NONE, 289, 327}, .handler = sys_fstatat},
    {"stat", {4, NONE, NONE, NONE}, .handler = sys_stat},
    {"stat64", {NONE, NONE, 139, 195}, .handler = sys_stat},
    {"lstat", {6, NONE, NONE, NONE}, .handler = sys_lstat},
    {"lstat64", {NONE, NONE, 132, 196}, .handler = sys_lstat},
    {"statfs", {137, 43, 157, NONE}, .handler = sys_statfs},
    {"fstatfs", {138, 44, 158, NONE}, .handler = sys_fstatfs},
    {"statfs64", {NONE, NONE, NONE, 266}, .handler = sys_statfs64},
    {"fstatfs64", {NONE, NONE, NONE, 267}, .handler = sys_fstatfs64},
    {"getdents64", {217, 61, 154, 217}, .handler = sys_getdents64},
    {"fchmod", {91, 52, 124, 94}, .handler = sys_fchmod},
    {"fchmodat", {268, 53, 295, 333}, .handler = sys_fchmodat},
    {"chmod", {90, NONE, 15, 15}, .handler = sys_chmod},
    {"fchownat", {260, 54, 287, 325}, .handler = sys_fchownat},
    {"chown", {92, NONE, 13, 212}, .handler = sys_chown},
    {"fchown", {93, 55, 123, 207}, .handler = sys_needs_no_work},
    {"utimensat", {280, 88, 310, 348}, .handler = sys_utimensat},
    {"getxattr", {191, 8, 172, 229}, .handler = sys_xattr},
    {"lgetxattr", {192, 9, 173, 230}, .handler = sys_xattr},
    {"fgetxattr", {193, 10, 177, 231}, .handler = sys_xattr},
    {"listxattr", {194, 11, 178, 232}, .handler = sys_xattr},
    {"llistxattr", {195, 12, 179, 233}, .handler = sys_xattr},
    {"flistxattr", {196, 13, 180, 234}, .handler = sys_xattr},
    {"setxattr", {188, 5, 169, 226}, .handler = sys_xattr},
    {"lsetxattr", {189, 6, 170, 227}, .handler = sys_xattr},
    {"fsetxattr", {190, 7, 171, 228}, .handler = sys_xattr},
    {"close", {3, 57, 6, 6}, .handler = sys_close},
    {"close_range", {436, 436, 436, 436}, .handler = sys_close_range},
    {"dup", {32, 23, 41, 41}, .handler = sys_dup},
    {"dup2", {33, NONE, 90, 63}, .handler = sys_dup2},
    {"dup3", {292, 24, 320, 358}, .handler = sys_dup3},
    {"fcntl", {72, 25, 92, 221}, .handler = sys_fcntl},
    {"ioctl", {16, 29, 54, 54}, .handler = sys_ioctl},
    {"fsync", {74, 82, 95, 118}, .handler = sys_needs_no_work},
    {"fdatasync", {75, 83, 253, 148}, .handler = sys_needs_no_work},
    {"flock", {73, 32, 131, 143}, .handler = sys_needs_no_work},
    {"fadvise64", {221, 223, 209, 270}, .handler = sys_needs_no_work},
    {"pipe", {22, NONE, NONE, 42}, .handler = sys_pipe},
    {"pipe2", {293, 59, 321, 359}, .handler = sys_pipe2},
    {"socket", {41, 198, 97, 281}, .handler = sys_socket},
    {"socketpair", {53, 199, 135, 288}, .handler = sys_socketpair},
    {"shutdown", {48, 210, 134, 293}, .handler = sys_shutdown},
    {"eventfd2", {290, 19, 318, 356}, .handler = sys_eventfd2},
    {"memfd_create", {319, 279, 348, 385}, .handler = sys_memfd_create},
    {"poll", {7, NONE, 153, 168}, .handler = sys_poll},
    {"ppoll", {271, 73, 298, 336}, .handler = sys_ppoll},
    {"select", {23, NONE, 93, 142}, .handler = sys_select},
    {"pselect6", {270, 72, 297, 335}, .handler = sys_pselect6},
    {"epoll_create", {213, NONE, 193, 250}, .handler = sys_epoll_create},
    {"epoll_create1", {291, 20, 319, 357}, .handler = sys_epoll_create1},
    {"epoll_ctl", {233, 21, 194, 251}, .handler = sys_epoll_ctl},
    {"epoll_wait", {232, NONE, 195, 252}, .handler = sys_epoll_wait},
    {"epoll_pwait", {281, 22, 309, 346}, .handler = sys_epoll_pwait},
    {"clock_gettime", {228, 113, 257, 263}, .handler = sys_clock_gettime},
    {"clock_getres", {229, 114, 258, 264}, .handler = sys_clock_getres},
    {"gettimeofday", {96, 169, 116, 78}, .handler = sys_gettimeofday},
    {"time", {201, NONE, NONE, NONE}, .handler = sys_time},
    {"times", {100, 153, 43, 43}, .handler = sys_times},
    {"getrusage", {98, 165, 117, 77}, .handler = sys_getrusage},
    {"nanosleep", {35, 101, 249, 162}, .handler = sys_nanosleep},
    {"clock_nanosleep", {230, 115, 259, 265}, .handler = sys_clock_nanosleep},
    {"futex", {202, 98, 142, 240}, .handler = sys_futex},
    {"set_robust_list", {273, 99, 300, 338}, .handler = sys_set_robust_list},
    {"get_robust_list", {274, 100, 301, 339}, .handler = sys_get_robust_list},
    {"setitimer", {38, 103, 83, 104}, .handler = sys_setitimer},
    {"getitimer", {36, 102, 86, 105}, .handler = sys_getitimer},
    {"alarm", {37, NONE, 27, NONE}, .handler = sys_alarm},
    {"timer_create", {222, 107, 266, 257}, .handler = sys_timer_create},
    {"timer_settime", {223, 110, 262, 258}, .handler = sys_timer_settime},
    {"timer_gettime", {224, 108, 263, 259}, .handler = sys_timer_gettime},
    {"timer_delete", {226, 111, 265, 261}, .handler = sys_timer_delete},
    {"prctl", {157, 167, 147, 172}, .handler = sys_prctl},
    {"membarrier", {324, 283, 351, 389}, .handler = sys_membarrier},
    {"sched_getparam", {143, 121, 242, 155}, .handler = sys_sched_getparam},
    {"sched_getscheduler", {145, 120, 244, 157}, .handler = sys_scheduling_default},
    {"sched_get_priority_max", {146, 125, 246, 159}, .handler = sys_scheduling_default},
    {"sched_get_priority_min", {147, 126, 247, 160}, .handler = sys_scheduling_default},
    {"sched_setaffinity", {203, 122, 261, 241}, .handler = sys_scheduling_default},
    {"getpid", {39, 172, 20, 20}, .handler = sys_getpid},
    {"gettid", {186, 178, 143, 224}, .handler = sys_gettid},
    {"set_tid_address", {218, 96, 166, 256}, .handler = sys_set_tid_address},
    {"getppid", {110, 173, 197, 64}, .handler = sys_getppid},
    {"getuid", {102, 174, 24, 199}, .handler = sys_getuid},
    {"geteuid", {107, 175, 49, 201}, .handler = sys_getuid},
    {"getgid", {104, 176, 47, 200}, .handler = sys_getuid},
    {"getegid", {108, 177, 50, 202}, .handler = sys_getuid},
    {"getresuid", {118, 148, 109, 209}, .handler = sys_getresuid},
    {"getresgid", {120, 150, 111, 211}, .handler = sys_getresuid},
    {"getgroups", {115, 158, 79, 205}, .handler = sys_getgroups},
    {"getpgrp", {111, NONE, 81, 65}, .handler = sys_getpid},
    {"getpgid", {121, 155, 224, 132}, .handler = sys_getpid},
    {"getsid", {124, 156, 252, 147}, .handler = sys_getpid},
    {"uname", {63, 160, 189, 122}, .handler = sys_uname},
    {"sysinfo", {99, 179, 214, 116}, .handler = sys_sysinfo},
    {"getrlimit", {97, 163, 144, 191}, .handler = sys_getrlimit},
    {"setrlimit", {160, 164, 145, 75}, .handler = sys_setrlimit},
    {"prlimit64", {302, 261, 331, 369}, .handler = sys_prlimit},
    {"sched_getaffinity", {204, 123, 260, 242}, .handler = sys_sched_getaffinity},
    {"sched_yield", {24, 124, 245, 158}, .handler = sys_sched_yield},
    {"getcpu", {309, 168, 308, 345}, .handler = sys_getcpu},
    {"wait4", {61, 260, 7, 114}, .handler = sys_wait4},
    {"getrandom", {318, 278, 347, 384}, .handler = sys_getrandom},
    {"arch_prctl", {158, NONE, NONE, NONE}, .handler = sys_arch_prctl},
    {"set_tls", {NONE, NONE, NONE, 0xf0005}, .handler = sys_set_tls},
    {"cacheflush", {NONE, NONE, NONE, 0xf0002}, .handler = sys_cacheflush},
    {"rt_sigaction", {13, 134, 102, 174}, .handler = sys_sigaction},
    {"rt_sigprocmask", {14, 135, 103, 175}, .handler = sys_sigprocmask},
    {"sigaltstack", {131, 132, 28, 186}, .handler = sys_sigaltstack},
    {"rt_sigpending", {127, 136, 104, 176}, .handler = sys_sigpending},
    {"rt_sigsuspend", {130, 133, 107, 179}, .handler = sys_sigsuspend},
    {"pause", {34, NONE, 29, 29}, .handler = sys_pause},
    {"rt_sigtimedwait", {128, 137, 105, 177}, .handler = sys_sigtimedwait},
    {"kill", {62, 129, 37, 37}, .handler = sys_kill},
    {"tkill", {200, 130, 187, 238}, .handler = sys_tkill},
    {"tgkill", {234, 131, 211, 268}, .handler = sys_tgkill},
    {"rt_sigqueueinfo", {129, 138, 106, 178}, .handler = sys_sigqueueinfo},
    {"rt_tgsigqueueinfo", {297, 240, 326, 363}, .handler = sys_tgsigqueueinfo},
    {"rt_sigreturn", {15, 139, 101, 173}, .divert = return_from_signal},
    {"sigreturn", {NONE, NONE, NONE, 119}, .divert = return_from_plain_signal},
    {"exit", {60, 93, 1, 1}, .divert = sys_exit},
    {"exit_group", {231, 94, 188, 248}, .divert = sys_exit_group},
    {"clone", {56, 220, 217, 120}, .divert = sys_clone},
    {"fork", {57, NONE, 2, 2}, .divert = sys_fork},
    {"vfork", {58, NONE, 66, 190}, .divert = sys_fork},
    {"execve", {59, 221, 59, 11}, .divert = sys_fork},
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

/** With words of 32 bits, an offset takes an even register and the next, low half first. */
static void widen_arguments(uint64_t *args, const struct syscall *call)
{
    unsigned offset_arguments = call->offset_arguments;
    for (size_t i = 0; i < SYSCALL_ARGUMENT_COUNT; i++)
        args[i] = call->signed_arguments >> i & 1 ? (uint64_t)(int32_t)args[i] : args[i];
    for (size_t i = 0, from = 0; offset_arguments >> i; i++, from++) {
        bool is_pair = offset_arguments >> i & 1;
        from += is_pair ? from % 2 : 0;
        args[i] = is_pair ? args[from] | args[from + 1] << 32 : args[from];
        from += is_pair;
    }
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
    if (call && engine->arch->word_size < sizeof(uint64_t))
        widen_arguments(args, call);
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
