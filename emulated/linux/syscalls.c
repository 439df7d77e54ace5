#include "emulated/linux/syscalls.h"

#include "emulated/arch/linux_abi.h"
#include "emulated/engine/address_space.h"
#include "emulated/linux/handlers.h"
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
    return FAIL(error, "the guest %s%s at %s%s%s", how, count,
                image_describe(engine->guest->image, engine->thread->site->pc).text,
                process->last_words[0] ? "; its last output: " : "", process->last_words);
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
    process->has_exited = status == 0;
    return status && report_end(process, "exited with status", status, error);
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
    {"read", {0, 63, 3}, .handler = sys_read},
    {"write", {1, 64, 4}, .handler = sys_write},
    {"writev", {20, 66, 121}, .handler = sys_writev},
    {"close", {3, 57, 6}, .handler = sys_close},
    {"fstat", {5, 80, NONE}, .handler = sys_fstat},
    {"fstat64", {NONE, NONE, 63}, .handler = sys_fstat},
    {"newfstatat", {262, 79, NONE}, .handler = sys_fstatat},
    {"fstatat64", {NONE, NONE, 289}, .handler = sys_fstatat},
    {"lseek", {8, 62, 19}, .handler = sys_lseek},
    {"_llseek", {NONE, NONE, 236}, .handler = sys_lseek},
    {"ioctl", {16, 29, 54}, .handler = sys_ioctl},
    {"fcntl", {72, 25, 92}, .handler = sys_fcntl},
    {"poll", {7, NONE, 153}, .handler = sys_poll},
    {"ppoll", {271, 73, 298}, .handler = sys_ppoll},
    {"clock_gettime", {228, 113, 257}, .handler = sys_clock_gettime},
    {"clock_getres", {229, 114, 258}, .handler = sys_clock_getres},
    {"gettimeofday", {96, 169, 116}, .handler = sys_gettimeofday},
    {"time", {201, NONE, NONE}, .handler = sys_time},
    {"times", {100, 153, 43}, .handler = sys_times},
    {"getrusage", {98, 165, 117}, .handler = sys_getrusage},
    {"nanosleep", {35, 101, 249}, .handler = sys_nanosleep},
    {"clock_nanosleep", {230, 115, 259}, .handler = sys_clock_nanosleep},
    {"futex", {202, 98, 142}, .handler = sys_futex},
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
        return change_modules(engine, number == SYSCALL_NUMBER_LOAD_MODULE, args[0], error);
    }
    const struct syscall *call = find_syscall(engine->arch, number);
    if (call && call->divert)
        return call->divert(process, args, error);
    uint64_t result = call ? call->handler(process, args) : failure(GUEST_ENOSYS);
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
