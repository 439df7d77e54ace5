/*
 * A yardstick: the trap flag with an unwinder that `WALK` chooses, which is asked for all that
 * truestack asks of it. As a preloaded library it walks at every instruction of a program.
 */
#include <execinfo.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>
#include <x86intrin.h>

#ifndef WALK
#define WALK walk_by_callback
#endif

enum {
    TRAP_FLAG = 0x100,
    FRAME_LIMIT = 256,
    /** More words than any context or cursor has. */
    OPAQUE_SIZE = 256,
};

static unsigned long stops;
static void *pcs[FRAME_LIMIT];

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *count)
{
    int is_interrupted = 0;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    pcs[(*(size_t *)count)++ % FRAME_LIMIT] = (void *)_Unwind_GetIPInfo(context, &is_interrupted);
    return _URC_NO_REASON;
}

__attribute__((unused)) static void walk_by_callback(void)
{
    size_t count = 0;
    _Unwind_Backtrace(add_frame, &count);
}

__attribute__((unused)) static void walk_by_backtrace(void)
{
    backtrace(pcs, FRAME_LIMIT);
}

/* The compiler's options give these their library's names, and PC and SP its numbers. */
#ifdef PC
int get_context(void *context);
int init_local(void *cursor, void *context);
int get_reg(void *cursor, int number, void **value);
int step(void *cursor);

__attribute__((unused)) static void walk_by_cursor(void)
{
    static const int numbers[] = {PC, SP, 3, 6, 12, 13, 14, 15};
    static _Alignas(16) long context[OPAQUE_SIZE];
    static _Alignas(16) long cursor[OPAQUE_SIZE];
    get_context(context);
    init_local(cursor, context);
    size_t count = 0;
    do
        for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
            get_reg(cursor, numbers[i], &pcs[i]);
    while (++count < FRAME_LIMIT && step(cursor) > 0);
}
#endif

static sigjmp_buf recovery;

/** A wild read costs only that walk, as under truestack. */
static void on_fault(int number)
{
    siglongjmp(recovery, number);
}

static void on_trap(int number)
{
    (void)number;
    stops++;
    if (sigsetjmp(recovery, 0) == 0)
        WALK();
}

static int output;

/** The program may close its own output. */
__attribute__((constructor)) static void begin(void)
{
    output = dup(STDOUT_FILENO);
    WALK();
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_fault, .sa_flags = SA_NODEFER}, NULL);
    sigaction(SIGTRAP, &(struct sigaction){.sa_handler = on_trap}, NULL);
    __writeeflags(__readeflags() | TRAP_FLAG);
}

__attribute__((destructor)) static void end(void)
{
    __writeeflags(__readeflags() & ~(unsigned long)TRAP_FLAG);
    dprintf(output, "\n%lu\n", stops);
}
