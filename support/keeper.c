#include "support/keeper.h"

#include "support/processes.h"
#include "support/shortage.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STREAM_COUNT = 3,
    STATUS_CANNOT_RUN = 127,
    STATUS_SIGNALLED = 128,
};

static bool follow_parent(pid_t parent, int signal_number)
{
    return prctl(PR_SET_PDEATHSIG, signal_number) == 0 && getppid() == parent;
}

static void take_streams(const int streams[STREAM_COUNT])
{
    // By way of copies, in case one of them has the number that another is to get.
    int copies[STREAM_COUNT];
    for (int i = 0; i < STREAM_COUNT; i++)
        copies[i] = fcntl(streams[i], F_DUPFD, STREAM_COUNT);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (copies[i] < 0 || dup2(copies[i], i) < 0)
            exit_for_errno();
    closefrom(STREAM_COUNT);
}

static _Noreturn void become_command(const char *const *argv, pid_t keeper)
{
    sigset_t none;
    sigemptyset(&none);
    setpgid(0, 0);
    if (follow_parent(keeper, SIGKILL) && sigprocmask(SIG_SETMASK, &none, NULL) == 0)
        execvp(argv[0], (char *const *)argv);
    dprintf(STDERR_FILENO, "%s: %s\n", argv[0], strerror(errno));
    _exit(STATUS_CANNOT_RUN);
}

/** Leaves the command unreaped, so that the id of its group cannot pass to another. */
static void wait_for_the_end(pid_t command)
{
    sigset_t awaited;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGTERM);
    siginfo_t ended = {0};
    while (ended.si_pid == 0 && sigwaitinfo(&awaited, NULL) != SIGTERM)
        waitid(P_PID, (id_t)command, &ended, WEXITED | WNOHANG | WNOWAIT);
}

static int keep(const char *const *argv)
{
    pid_t keeper = getpid();
    pid_t command = fork();
    if (command < 0)
        exit_for_errno();
    if (command == 0)
        become_command(argv, keeper);
    wait_for_the_end(command);
    kill(command, SIGKILL);
    kill(-command, SIGKILL);
    int status = 0;
    waitpid(command, &status, 0);
    // Those that left the group have become our children, or will when their parents die.
    process_end_descendants();
    return WIFSIGNALED(status) ? STATUS_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}

pid_t keeper_start(const char *const *argv, const int streams[3])
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t parent = getpid();
    pid_t keeper = fork();
    if (keeper == 0) {
        // In a group of its own, it outlives a signal to its caller's group, and can clean up.
        setpgid(0, 0);
        prctl(PR_SET_NAME, "keeper");
        prctl(PR_SET_CHILD_SUBREAPER, 1);
        take_streams(streams);
        _exit(follow_parent(parent, SIGTERM) ? keep(argv) : EXIT_FAILURE);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return keeper;
}
