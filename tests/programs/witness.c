/* The other half of witness.h. Only gcc builds it, as clang's __builtin_dwarf_cfa() is unsound. */
#include "witness.h"

#include "witness_chain.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __sparc__
enum {
    STACK_BIAS = 2047,
    RETURN_OFFSET = 8,
};
#else
enum {
    STACK_BIAS = 0,
    RETURN_OFFSET = 0,
};
#endif

#define CALLERS_SP ((uintptr_t)__builtin_dwarf_cfa() - STACK_BIAS)

enum {
    FRAME_LIMIT = 2048,
    /** Each takes at least three instructions. */
    SPIN_TURNS = 34000,
#ifdef IN_A_THREAD
    /** glibc has clone and start_thread. */
    LIBRARY_ROOT_FRAMES = 2,
    /** More than SPARC has windows. */
    RIVAL_DEPTH_LIMIT = 11,
#else
    /** glibc has _start, __libc_start_main and __libc_start_call_main. */
    LIBRARY_ROOT_FRAMES = 3,
#endif
};

volatile struct statement statement;

static struct stated_frame frames[FRAME_LIMIT];
static size_t frame_count;

static struct stated_frame *add_frame(uint64_t caller, uint64_t function, uint64_t pc, uint64_t sp)
{
    if (frame_count == FRAME_LIMIT)
        __builtin_trap();
    struct stated_frame *frame = &frames[frame_count++];
    frame->caller = caller;
    frame->function = function;
    frame->pc = pc;
    frame->sp = sp;
    frame->is_interrupted = frame->library_frames = 0;
    return frame;
}

SEPARATE struct stated_frame *at_call(const struct stated_frame *self)
{
    return add_frame(self->caller, self->function, 0, CALLERS_SP);
}

struct stated_frame *enter(struct stated_frame *call, uintptr_t function, uintptr_t return_address)
{
    // Only a tail call passes on its own return address, or a recursive one, which is never last.
    const struct stated_frame *outer = (const struct stated_frame *)(uintptr_t)call->caller;
    call->pc = return_address + RETURN_OFFSET;
    if (call->pc == outer->pc && call->function != function)
        return add_frame(call->caller, function, 0, 0);
    return add_frame((uintptr_t)call, function, 0, 0);
}

SEPARATE void checkpoint(void)
{
    __asm__ volatile("");
}

SEPARATE void probe(const struct stated_frame *prober)
{
    struct stated_frame *call = add_frame(prober->caller, prober->function, 0, CALLERS_SP);
    ENTER(probe);
    statement.frame = (uintptr_t)at_call(self);
    checkpoint();
    statement.frame = 0;
}

void spin(void)
{
    for (int i = 0; i < SPIN_TURNS; i++)
        __asm__ volatile("nop");
}

void keep(void *memory)
{
    (void)memory;
}

size_t hidden_size(size_t size)
{
    return size;
}

callee *hidden_callee(callee *function)
{
    return function;
}

#define MACHINE(context) ((ucontext_t *)(context))->uc_mcontext
#if defined(__x86_64__)
#define INTERRUPTED_PC(context) MACHINE(context).gregs[REG_RIP]
#define INTERRUPTED_SP(context) MACHINE(context).gregs[REG_RSP]
#define TRAMPOLINE_SP(info, context) (context)
#elif defined(__aarch64__)
#define INTERRUPTED_PC(context) MACHINE(context).pc
#define INTERRUPTED_SP(context) MACHINE(context).sp
#define TRAMPOLINE_SP(info, context) (info)
#elif defined(__sparc__)
#define INTERRUPTED_PC(context) ((struct sigcontext *)(context))->sigc_regs.tpc
#define INTERRUPTED_SP(context) ((struct sigcontext *)(context))->sigc_regs.u_regs[14]
// Below it lie a window's save area and room for eight arguments.
#define TRAMPOLINE_SP(info, context) ((char *)(info)-192 - STACK_BIAS)
#elif defined(__riscv)
#define INTERRUPTED_PC(context) MACHINE(context).__gregs[REG_PC]
#define INTERRUPTED_SP(context) MACHINE(context).__gregs[REG_SP]
#define TRAMPOLINE_SP(info, context) (info)
#elif defined(__arm__)
#define INTERRUPTED_PC(context) MACHINE(context).arm_pc
#define INTERRUPTED_SP(context) MACHINE(context).arm_sp
#define TRAMPOLINE_SP(info, context) (info)
#endif

enum {
    BLOCK_LIMIT = 32,
    /** raise() and pthread_kill(), which call the function that is interrupted; on ARM, one more.
     */
    FRAMES_IN_RAISE = 3,
};

static void *blocks[BLOCK_LIMIT];
static size_t block_count;
static char *fault_page;
/** The frame that the next signal will stop, but for its pc and sp. */
static struct stated_frame *to_interrupt;

static void require(int condition)
{
    if (!condition)
        abort();
}

void *allocate(size_t size)
{
    require(block_count < BLOCK_LIMIT);
    return blocks[block_count++] = malloc(size);
}

static void free_blocks(void)
{
    while (block_count)
        free(blocks[--block_count]);
}

struct stated_frame *enter_handler(siginfo_t *info, void *context, uintptr_t function,
                                   uintptr_t return_address)
{
    if (info->si_signo == SIGSEGV)
        require(mprotect(fault_page, 1, PROT_READ | PROT_WRITE) == 0);
    to_interrupt->pc = (uintptr_t)INTERRUPTED_PC(context);
    to_interrupt->sp = (uintptr_t)INTERRUPTED_SP(context);
    to_interrupt->is_interrupted = 1;
    struct stated_frame *trampoline =
        add_frame((uintptr_t)to_interrupt, 0, return_address + RETURN_OFFSET,
                  (uintptr_t)TRAMPOLINE_SP(info, context));
    to_interrupt = NULL;
    return add_frame((uintptr_t)trampoline, function, 0, 0);
}

void set_alternate_stack(void *stack, size_t size)
{
    stack_t setting = {.ss_sp = stack, .ss_size = size, .ss_flags = stack ? 0 : SS_DISABLE};
    require(sigaltstack(&setting, NULL) == 0);
}

static void install(int number, handler *function, int flags)
{
    struct sigaction action = {.sa_sigaction = function,
                               .sa_flags = SA_SIGINFO | SA_NODEFER | flags};
    require(sigaction(number, &action, NULL) == 0);
}

void send_by_kill(struct stated_frame *call, handler *function, int flags)
{
    ENTER(send_by_kill);
    install(SIGUSR1, function, flags);
    to_interrupt = add_frame((uintptr_t)at_call(self), 0, 0, 0);
    require(kill(getpid(), SIGUSR1) == 0);
}

void send_by_raise(struct stated_frame *call, handler *function, int flags)
{
    ENTER(send_by_raise);
    install(SIGUSR2, function, flags);
    struct stated_frame *raiser = at_call(self);
    raiser->library_frames = FRAMES_IN_RAISE;
    to_interrupt = add_frame((uintptr_t)raiser, 0, 0, 0);
    require(raise(SIGUSR2) == 0);
}

volatile char *prepare_fault(const struct stated_frame *self, handler *function, int flags)
{
    if (!fault_page)
        fault_page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(mprotect(fault_page, 1, PROT_NONE) == 0);
    install(SIGSEGV, function, flags);
    to_interrupt = add_frame(self->caller, self->function, 0, 0);
    return fault_page;
}

struct stated_frame *enter_context(uintptr_t function, uintptr_t return_address)
{
    return add_frame((uintptr_t)add_frame(0, 0, return_address + RETURN_OFFSET, 0), function, 0, 0);
}

void prepare_context(ucontext_t *context, void (*function)(void), void *stack, size_t size,
                     ucontext_t *link)
{
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
    context->uc_link = link;
    makecontext(context, function, 0);
}

/** The frame of main() or of a thread's function, on those of the C library. */
static struct stated_frame *state_root(uintptr_t function, uintptr_t return_address, uintptr_t sp)
{
    struct stated_frame *outer = NULL;
    for (int i = 0; i < LIBRARY_ROOT_FRAMES; i++)
        outer = add_frame((uintptr_t)outer, 0, 0, 0);
    outer->pc = return_address + RETURN_OFFSET;
    outer->sp = sp;
    return add_frame((uintptr_t)outer, function, 0, 0);
}

__attribute__((always_inline)) static inline void run_programs(const struct stated_frame *self)
{
    for (const struct program *program = programs; program->run; program++) {
        statement.seed = program->seed;
        frame_count = LIBRARY_ROOT_FRAMES + 1;
        program->run(at_call(self));
        free_blocks();
    }
}

#ifdef IN_A_THREAD
static volatile sig_atomic_t is_done;

static void set_mask(int how)
{
    sigset_t all;
    sigfillset(&all);
    require(pthread_sigmask(how, &all, NULL) == 0);
}

SEPARATE static void *run_thread(void *unused)
{
    set_mask(SIG_UNBLOCK);
    run_programs(state_root((uintptr_t)run_thread, RETURN_ADDRESS, CALLERS_SP));
    is_done = 1;
    return unused;
}

/** Gives way at another depth each time. */
SEPARATE static void take_a_turn(unsigned depth)
{
    if (depth)
        take_a_turn(depth - 1);
    else
        sched_yield();
    __asm__ volatile("");
}

int main(void)
{
    pthread_t thread;
    set_mask(SIG_BLOCK);
    require(pthread_create(&thread, NULL, run_thread, NULL) == 0);
    for (unsigned turn = 0; !is_done; turn++)
        take_a_turn(turn % RIVAL_DEPTH_LIMIT);
    return pthread_join(thread, NULL);
}
#else
int main(void)
{
    run_programs(state_root((uintptr_t)main, RETURN_ADDRESS, CALLERS_SP));
    return 0;
}
#endif
