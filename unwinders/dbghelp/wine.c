#include "dbghelp/wine.h"

#include "support/arena.h"
#include "support/file.h"
#include "support/path.h"
#include "support/processes.h"
#include "support/shortage.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    OPEN_FOLDER_LIMIT = 16
};

__asm__(".pushsection .rodata\n"
        "helper_start: .incbin \"" HELPER_PATH "\"\n"
        "helper_end:\n"
        ".popsection");
extern const char helper_start[] __attribute__((visibility("hidden")));
extern const char helper_end[] __attribute__((visibility("hidden")));

/**
 * Wine's own set-up copies 700 MB and starts services, some of which look at the network. A program
 * that only loads libraries needs none of that: just a drive, with Wine's libraries on it.
 */
static bool fill_prefix(void)
{
    if (mkdir("dosdevices", S_IRWXU) != 0 || mkdir("drive_c", S_IRWXU) != 0 ||
        mkdir("drive_c/windows", S_IRWXU) != 0 || symlink("../drive_c", "dosdevices/c:") != 0 ||
        symlink(WINE_LIBRARIES, "drive_c/windows/system32") != 0 || chdir("drive_c") != 0)
        return false;
    int file = open("helper.exe", O_WRONLY | O_CREAT | O_CLOEXEC, S_IRWXU);
    return file >= 0 &&
           write_fully(file, helper_start, (uintptr_t)helper_end - (uintptr_t)helper_start) &&
           close(file) == 0;
}

__attribute__((noreturn)) static void become_helper(const char *prefix)
{
    struct arena arena = {0};
    const char *environment[] = {
        arena_format(&arena, "WINEPREFIX=%s", prefix), arena_format(&arena, "HOME=%s", prefix),
        arena_format(&arena, "TMPDIR=%s", prefix),     "WINEDEBUG=-all",
        "WINEDLLOVERRIDES=wineboot.exe,winedbg.exe=d", NULL,
    };
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (chdir(prefix) == 0 && fill_prefix())
        execle(WINE_LOADER, WINE_LOADER, "c:\\helper.exe", NULL, environment);
    _exit(EXIT_FAILURE);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

/** Waits for the helper to exit, or for a sign that nobody needs it any more. */
static void watch(pid_t helper, const sigset_t *signals)
{
    while (sigwaitinfo(signals, NULL) == SIGCHLD)
        if (waitpid(helper, NULL, WNOHANG) != 0)
            return;
    kill(helper, SIGKILL);
}

__attribute__((noreturn)) static void keep(pid_t parent)
{
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGTERM);
    signal(SIGCHLD, SIG_DFL);
    // In a session of its own, it outlives a signal to its parent's whole group.
    setsid();
    close_range(STDERR_FILENO + 1, ~0U, 0);

    struct arena arena = {0};
    char *prefix = arena_format(&arena, "%s/truestack-wine-XXXXXX", temporary_folder());
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) != 0 || prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 ||
        getppid() != parent || !mkdtemp(prefix))
        _exit(EXIT_FAILURE);
    pid_t helper = fork();
    if (helper == 0)
        become_helper(prefix);
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    if (helper > 0)
        watch(helper, &signals);
    // Wine's server detaches itself, and so becomes the keeper's child. It has nothing to save.
    process_end_descendants();
    // FTW_PHYS keeps it from following the link to Wine's libraries.
    nftw(prefix, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS);
    _exit(EXIT_SUCCESS);
}

const char *wine_start(struct wine *wine)
{
    int requests[2];
    int answers[2];
    if (access(WINE_LOADER, X_OK) != 0)
        return "there is no Wine at " WINE_LOADER "; install wine64";
    if (pipe2(requests, O_CLOEXEC) != 0 || pipe2(answers, O_CLOEXEC) != 0)
        exit_for_errno();
    pid_t parent = getpid();
    *wine = (struct wine){fork(), requests[1], answers[0]};
    if (wine->keeper < 0)
        exit_for_errno();
    if (wine->keeper == 0) {
        dup2(requests[0], STDIN_FILENO);
        dup2(answers[1], STDOUT_FILENO);
        keep(parent);
    }
    close(requests[0]);
    close(answers[1]);
    return NULL;
}

void wine_stop(struct wine *wine)
{
    // The keeper may not have blocked signals yet, so the helper is told by the end of its input.
    close(wine->to_helper);
    close(wine->from_helper);
    if (wine->keeper > 0)
        waitpid(wine->keeper, NULL, 0);
}
