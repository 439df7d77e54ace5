#include "support/child.h"

#include "support/alloc.h"
#include "support/shortage.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static sigset_t child_signal(void)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGCHLD);
    return set;
}

pid_t child_fork(void)
{
    // Blocked, the signal stays pending for child_wait(). Ignored, it would reap the children.
    sigset_t set = child_signal();
    sigprocmask(SIG_BLOCK, &set, NULL);
    signal(SIGCHLD, SIG_DFL);
    fflush(NULL);
    pid_t parent = getpid();
    pid_t pid = fork();
    if (pid < 0)
        exit_for_errno();
    if (pid == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent))
        _exit(EXIT_FAILURE);
    return pid;
}

void child_isolate(bool keep_output)
{
    int null = open("/dev/null", O_RDWR);
    if (null < 0 && errno != ENOENT)
        exit_for_errno();
    dup2(null, STDIN_FILENO);
    dup2(keep_output ? STDERR_FILENO : null, STDOUT_FILENO);
    if (!keep_output)
        dup2(null, STDERR_FILENO);
    close(null);

    // A limit of 1, unlike 0, also stops dumps to a program such as systemd-coredump.
    if (setrlimit(RLIMIT_CORE, &(struct rlimit){1, 1}) != 0)
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
    for (size_t i = 0; !keep_output && i < COUNT_OF(fatal); i++)
        signal(fatal[i], SIG_DFL);
    sigset_t set = child_signal();
    sigprocmask(SIG_UNBLOCK, &set, NULL);
}

void child_sleep(unsigned milliseconds)
{
    sigset_t set = child_signal();
    sigtimedwait(&set, NULL,
                 &(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L});
}

bool child_wait(pid_t pid, int *status, unsigned milliseconds)
{
    pid_t ended = waitpid(pid, status, WNOHANG);
    if (ended == 0 && milliseconds > 0) {
        child_sleep(milliseconds);
        ended = waitpid(pid, status, WNOHANG);
    }
    if (ended < 0)
        exit_for_errno();
    return ended != 0;
}

void child_kill(pid_t pid)
{
    kill(pid, SIGKILL);
    waitpid(pid, NULL, 0);
}

struct death child_death(int status)
{
    struct death death;
    const char *name = WIFSIGNALED(status) ? sigabbrev_np(WTERMSIG(status)) : NULL;
    if (WIFSIGNALED(status))
        snprintf(death.text, sizeof death.text, "was killed by SIG%s", name ? name : "RT");
    else
        snprintf(death.text, sizeof death.text, "exited with status %d", WEXITSTATUS(status));
    return death;
}

bool child_fail(struct error *error, const char *who, int status)
{
    enum shortage shortage = shortage_of_status(status);
    // Unicorn takes 1 GiB of addresses, and exits or aborts if it cannot have what it asks for.
    if (shortage == SHORT_OF_NOTHING && !has_memory_to_spare())
        shortage = SHORT_OF_MEMORY;
    if (shortage != SHORT_OF_NOTHING)
        return fail_short_of(error, who, shortage);
    (void)FAIL_HARNESS(error, "%s %s", who, child_death(status).text);
    note_low_limits(error);
    return false;
}

void *shared_allocate(size_t size)
{
    void *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        exit_for_errno();
    return memory;
}

void shared_free(void *memory, size_t size)
{
    munmap(memory, size);
}
