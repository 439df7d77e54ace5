#include "harness/host/conditions.h"

#include "support/alloc.h"
#include "support/shortage.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static void on_crash(int number)
{
    if (errno == ENOMEM)
        exit_short_of(SHORT_OF_MEMORY);
    raise(number);
}

void conditions_watch(void)
{
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGABRT};
    bool is_tight = !has_memory_to_spare();
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; is_tight && i < COUNT_OF(crashes); i++)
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
