#include "harness/host/conditions.h"

#include "support/alloc.h"
#include "support/shortage.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

enum {
    /** Of the handlers' own stack, since the unwinder may have overflowed the worker's. */
    HANDLER_STACK_SIZE = 64 << 10
};

static struct crash_site *crash_site;

void conditions_crash(int number)
{
    signal(number, SIG_DFL);
    if (crash_site)
        crash_site_note(crash_site);
    raise(number);
}

static void on_crash_when_tight(int number)
{
    if (errno == ENOMEM)
        exit_short_of(SHORT_OF_MEMORY);
    conditions_crash(number);
}

bool conditions_may_handle(int number)
{
    struct sigaction action;
    return sigaction(number, NULL, &action) == 0 &&
           (action.sa_handler == SIG_DFL || action.sa_handler == conditions_crash);
}

void conditions_watch(struct crash_site *site)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL};
    static char stack[HANDLER_STACK_SIZE];
    stack_t earlier;
    if (sigaltstack(NULL, &earlier) == 0 && (earlier.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    crash_site = site;
    bool is_tight = !has_memory_to_spare();
    struct sigaction action = {.sa_handler = is_tight ? on_crash_when_tight : conditions_crash,
                               .sa_flags = SA_ONSTACK};
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        if (is_tight || conditions_may_handle(crashes[i]))
            sigaction(crashes[i], &action, NULL);
    errno = 0;
}

void conditions_check_errno(void)
{
    // EAGAIN has too many meanings, and a size from a damaged table is no shortage.
    if (errno == EAGAIN || (errno == ENOMEM && has_memory_to_spare()))
        return;
    if (shortage_of_errno(errno) != SHORT_OF_NOTHING)
        exit_for_errno();
}

void conditions_check_descriptors(void)
{
    // The watchdog has no more open than the worker, and needs two to look at it.
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        exit_for_errno();
    close(ends[0]);
    close(ends[1]);
}
