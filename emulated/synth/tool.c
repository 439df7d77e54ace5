#include "emulated/synth/tool.h"

#include "support/file.h"
#include "support/shortage.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SECONDS_LIMIT = 60,
    /** The exit status of a child that could not start the program. */
    NOT_INSTALLED = 127,
    STREAM_COUNT = 3,
};

/** The child's standard input, output and error: files in memory. */
struct streams {
    int descriptors[STREAM_COUNT];
};

static bool streams_init(struct streams *streams, const struct tool_run *run)
{
    bool ok = true;
    for (int i = 0; i < STREAM_COUNT; i++) {
        // Above the standard three even if one of ours is closed, so that dup2() overwrites none.
        int first = memfd_create("tool", MFD_CLOEXEC);
        streams->descriptors[i] = first < 0 ? -1 : fcntl(first, F_DUPFD_CLOEXEC, STREAM_COUNT);
        ok &= streams->descriptors[i] >= 0;
        if (first >= 0)
            close(first);
    }
    int input = streams->descriptors[STDIN_FILENO];
    return ok && write_fully(input, run->input, run->input_size) && lseek(input, 0, SEEK_SET) == 0;
}

static void streams_deinit(struct streams *streams)
{
    for (int i = 0; i < STREAM_COUNT; i++)
        close(streams->descriptors[i]);
}

/** A NUL follows the contents. */
static void *read_stream(const struct streams *streams, int stream, struct arena *arena,
                         size_t *size)
{
    struct stat status = {0};
    fstat(streams->descriptors[stream], &status);
    void *bytes = arena_allocate(arena, (size_t)status.st_size + 1, 1);
    ssize_t count = pread(streams->descriptors[stream], bytes, (size_t)status.st_size, 0);
    *size = count > 0 ? (size_t)count : 0;
    return bytes;
}

static void set_limit(int resource, rlim_t value)
{
    setrlimit((unsigned)resource, &(struct rlimit){value, value});
}

__attribute__((noreturn)) static void become(const char *const *command,
                                             const struct streams *streams, size_t output_limit)
{
    // The environment could add options, and translate the messages.
    static const char *const environment[] = {"LC_ALL=C", NULL};
    for (int i = 0; i < STREAM_COUNT; i++)
        dup2(streams->descriptors[i], i);
    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_CPU, TOOL_CPU_SECONDS_LIMIT);
    set_limit(RLIMIT_FSIZE, output_limit);
    set_limit(RLIMIT_AS, TOOL_MEMORY_LIMIT);
    alarm(SECONDS_LIMIT);
    execvpe(command[0], (char *const *)command, (char *const *)environment);
    _exit(NOT_INSTALLED);
}

static bool run_to_end(const char *const *command, const struct streams *streams,
                       size_t output_limit, int *status)
{
    pid_t child = fork();
    if (child == 0)
        become(command, streams, output_limit);
    while (child > 0 && waitpid(child, status, 0) < 0)
        if (errno != EINTR)
            return false;
    return child > 0;
}

bool tool_run(struct tool_run *run, const char *const *command, struct arena *arena,
              struct error *error)
{
    struct streams streams;
    int status = 0;
    size_t size = 0;
    bool ok = (streams_init(&streams, run) &&
               run_to_end(command, &streams, run->output_limit, &status)) ||
              fail_for_errno(error, arena_format(arena, "running %s", command[0]));
    run->is_missing = WIFEXITED(status) && WEXITSTATUS(status) == NOT_INSTALLED;
    run->succeeded = ok && status == 0;
    run->messages = read_stream(&streams, STDERR_FILENO, arena, &size);
    if (run->succeeded)
        run->output = read_stream(&streams, STDOUT_FILENO, arena, &run->output_size);
    streams_deinit(&streams);
    return ok;
}

bool tool_is_native(const char *triple)
{
    struct utsname host;
    return uname(&host) == 0 && starts_with(triple, host.machine);
}

const char *tool_package(struct arena *arena, const char *triple)
{
    char *package = arena_format(arena, "binutils-%s", triple);
    for (char *underscore; (underscore = strchr(package, '_'));)
        *underscore = '-';
    return package;
}
