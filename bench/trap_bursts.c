/*
 * A yardstick: the trap flag and libgcc, for a program that would take minutes under them. As a
 * preloaded library it walks in bursts, spread over the whole run, so that the stacks are typical.
 */
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <unwind.h>

enum {
    TRAP_FLAG = 0x100,
    BURST_LENGTH = 300,
    MICROSECONDS_BETWEEN_BURSTS = 100,
};

static unsigned long stops;
static unsigned long frames;

static _Unwind_Reason_Code count_frame(struct _Unwind_Context *context, void *unused)
{
    (void)unused;
    frames += _Unwind_GetIP(context) != 0;
    return _URC_NO_REASON;
}

static void await_burst(void)
{
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = MICROSECONDS_BETWEEN_BURSTS},
              NULL);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    (void)info;
    greg_t *flags = &((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL];
    if (number == SIGALRM) {
        *flags |= TRAP_FLAG;
        return;
    }
    _Unwind_Backtrace(count_frame, NULL);
    if (++stops % BURST_LENGTH == 0) {
        *flags &= ~TRAP_FLAG;
        await_burst();
    }
}

__attribute__((constructor)) static void begin(void)
{
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(SIGTRAP, &action, NULL);
    sigaction(SIGALRM, &action, NULL);
    await_burst();
}

__attribute__((destructor)) static void end(void)
{
    printf("%lu stops, %lu frames\n", stops, frames);
}
