/*
 * A yardstick: the fastest native way to walk at every instruction. The x86 trap flag raises a
 * signal after each one, and the handler walks with libgcc. Link it with a `workload` function.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unwind.h>
#include <x86intrin.h>

enum {
    TRAP_FLAG = 0x100
};

int workload(void);

static unsigned long stops;
static unsigned long frames;

static _Unwind_Reason_Code count_frame(struct _Unwind_Context *context, void *unused)
{
    (void)unused;
    frames += _Unwind_GetIP(context) != 0;
    return _URC_NO_REASON;
}

static void on_trap(int number)
{
    (void)number;
    stops++;
    _Unwind_Backtrace(count_frame, NULL);
}

int main(void)
{
    const struct sigaction action = {.sa_handler = on_trap};
    if (sigaction(SIGTRAP, &action, NULL) != 0)
        return EXIT_FAILURE;
    __writeeflags(__readeflags() | TRAP_FLAG);
    int status = workload();
    __writeeflags(__readeflags() & ~(unsigned long)TRAP_FLAG);
    printf("%lu stops, %lu frames\n", stops, frames);
    return status;
}
