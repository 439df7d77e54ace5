/* Runs the driver's handler on the host's processor, in pages that the host supplies at a fault. */
#include "sandbox.h"

#include "emulated/library/driver_protocol.h"
#include "emulated/library/sandbox_protocol.h"

#include <asm/prctl.h>
#include <asm/sigcontext.h>
#include <asm/siginfo.h>
#include <asm/signal.h>
#include <asm/ucontext.h>
#include <asm/unistd.h>
#include <linux/mman.h>
#include <linux/time.h>

enum {
    /** Room for the largest state that a processor saves. */
    HANDLER_STACK_SIZE = 64 << 10,
    TIMER_MICROSECONDS = 10000,
    /** Only the one that is always set. */
    PLAIN_FLAGS = 2,
};

static struct sandbox_memory *shared;
static uint64_t applied_count;
static volatile bool is_walking;
static volatile uint64_t start_tick;
/** An order came in place of a page. */
static volatile bool has_order;

static _Noreturn void quit(void)
{
    for (;;)
        SYSTEM_CALL(exit_group, 1);
}

static void take_order(void)
{
    char byte = 0;
    if (SYSTEM_CALL(read, SANDBOX_SOCKET, &byte, 1) != 1)
        quit();
}

static void reply_and_take_order(void)
{
    if (SYSTEM_CALL(write, SANDBOX_SOCKET, "", 1) != 1)
        quit();
    take_order();
}

static bool map_page(void)
{
    uint64_t offset =
        offsetof(struct sandbox_memory, pages) + shared->page.index * SANDBOX_PAGE_SIZE;
    return SYSTEM_CALL(mmap, shared->page.address, SANDBOX_PAGE_SIZE, shared->page.protection,
                       MAP_SHARED | MAP_FIXED | MAP_POPULATE, SANDBOX_FILE,
                       offset) == (long)shared->page.address;
}

static bool fetch_page(uint64_t address)
{
    uint64_t before = __builtin_ia32_rdtsc();
    shared->reply = REPLY_NEEDS_PAGE;
    shared->address = address;
    reply_and_take_order();
    has_order = shared->order != ORDER_MAP;
    shared->reply = REPLY_DONE;
    bool is_mapped = !has_order && map_page();
    start_tick += __builtin_ia32_rdtsc() - before;
    return is_mapped;
}

static void on_signal(int number, siginfo_t *info, struct ucontext *context)
{
    if (number == SIGVTALRM &&
        !(is_walking && __builtin_ia32_rdtsc() - start_tick > shared->tick_limit))
        return;
    if (!is_walking)
        quit();
    if (number == SIGSEGV && info->si_code == SEGV_MAPERR && fetch_page((uintptr_t)info->si_addr))
        return;
    is_walking = false;
    shared->reply = number == SIGVTALRM ? REPLY_SLOW : REPLY_STUCK;
    context->uc_mcontext.rip = (uintptr_t)leave_walk;
    context->uc_mcontext.eflags = PLAIN_FLAGS;
}

static bool handle_signals(void)
{
    static char stack[HANDLER_STACK_SIZE];
    static const int numbers[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS, SIGVTALRM};
    struct sigaction action = {.sa_handler = (__sighandler_t)(void (*)(void))on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTORER | SA_RESTART,
                               .sa_restorer = return_from_signal,
                               .sa_mask = ~0UL};
    stack_t room = {.ss_sp = stack, .ss_size = sizeof stack};
    struct itimerval timer = {{0, TIMER_MICROSECONDS}, {0, TIMER_MICROSECONDS}};
    sigset_t none = 0;
    bool ok = SYSTEM_CALL(sigaltstack, &room) == 0;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        ok &= SYSTEM_CALL(rt_sigaction, numbers[i], &action, 0, sizeof none) == 0;
    return ok && SYSTEM_CALL(rt_sigprocmask, SIG_SETMASK, &none, 0, sizeof none) == 0 &&
           SYSTEM_CALL(setitimer, ITIMER_VIRTUAL, &timer) == 0;
}

/** The driver ends a walk by calling this address. */
static bool map_exit(void)
{
    struct __attribute__((packed)) jump {
        uint8_t load_rax[2];
        uint64_t target;
        uint8_t jump_to_rax[2];
    } *place = (struct jump *)OWN_ADDRESS(DRIVER_EXIT);
    if (SYSTEM_CALL(mmap, place, SANDBOX_PAGE_SIZE, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1) != (long)place)
        return false;
    *place = (struct jump){{0x48, 0xb8}, (uintptr_t)leave_walk, {0xff, 0xe0}};
    return SYSTEM_CALL(mprotect, place, SANDBOX_PAGE_SIZE, PROT_EXEC) == 0;
}

static void unmap_all(void)
{
    uint64_t after_exit = OWN_ADDRESS(DRIVER_EXIT) + SANDBOX_PAGE_SIZE;
    if (SYSTEM_CALL(munmap, 0, OWN_ADDRESS(DRIVER_EXIT)) != 0 ||
        SYSTEM_CALL(munmap, after_exit, (1UL << SANDBOX_ADDRESS_BITS) - after_exit) != 0)
        quit();
}

static void swap(struct sandbox_change *change)
{
    uint64_t *word = (uint64_t *)((char *)shared + change->offset);
    uint64_t present = *word;
    *word = change->other;
    change->other = present;
}

static void copy_words(uint64_t *to, const uint64_t *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = from[i];
}

static uint64_t *pc_of_frame(size_t index)
{
    return (uint64_t *)OWN_ADDRESS(DRIVER_FRAMES) + index * shared->frame_size + FRAME_PC;
}

static void begin_walk(void)
{
    start_tick = __builtin_ia32_rdtsc();
    is_walking = true;
    uint64_t *pc = pc_of_frame(0);
    for (size_t left = shared->frame_limit, size = shared->frame_size; left > 0; left--, pc += size)
        *pc = DRIVER_NOT_STORED;
    // So that no page is missing when the frames are copied.
    (void)((volatile uint64_t *)pc)[-1];
    copy_words((uint64_t *)shared->signal_frame_address, shared->signal_frame,
               shared->signal_frame_size / sizeof(uint64_t));
    enter_handler(shared->handler, shared->signal_frame_address);
}

static size_t count_frames(int32_t result)
{
    if (result >= 0)
        return (size_t)result < shared->frame_limit ? (size_t)result : shared->frame_limit;
    size_t count = 0;
    while (count < shared->frame_limit && *pc_of_frame(count) != DRIVER_NOT_STORED)
        count++;
    return count;
}

static void do_walks(void)
{
    size_t used = 0;
    for (shared->done_count = 0; shared->done_count < shared->walk_count; shared->done_count++) {
        struct sandbox_walk *walk = &shared->walks[shared->done_count];
        if (used + shared->frame_limit * shared->frame_size > SANDBOX_WORD_LIMIT)
            return;
        while (applied_count < walk->change_count)
            swap(&shared->changes[applied_count++]);
        walk->result = (uint64_t)call_walk(begin_walk);
        is_walking = false;
        if (shared->reply != REPLY_DONE)
            return;
        walk->ticks = __builtin_ia32_rdtsc() - start_tick;
        walk->frame_count = count_frames((int32_t)walk->result);
        copy_words(shared->words + used, pc_of_frame(0), walk->frame_count * shared->frame_size);
        used += walk->frame_count * shared->frame_size;
    }
}

static void obey(void)
{
    shared->reply = REPLY_DONE;
    while (shared->order == ORDER_WALK_AGAIN && applied_count > 0)
        swap(&shared->changes[--applied_count]);
    applied_count = 0;
    if (shared->order == ORDER_UNMAP_ALL)
        unmap_all();
    else
        do_walks();
}

_Noreturn void serve(void)
{
    shared = empty_address_space();
    if (!shared || !map_exit() || !handle_signals() ||
        SYSTEM_CALL(arch_prctl, ARCH_SET_FS, shared->thread_pointer) != 0 || !forbid_system_calls())
        quit();
    for (take_order();; has_order = false) {
        obey();
        if (!has_order)
            reply_and_take_order();
    }
}
