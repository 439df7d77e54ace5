#include "emulated/synth/assembler.h"

#include "emulated/synth/asm_text.h"
#include "emulated/synth/frames.h"
#include "support/file.h"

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
    CPU_SECONDS_LIMIT = 5,
    SECONDS_LIMIT = 60,
    MEMORY_LIMIT = 1 << 30,
    OUTPUT_LIMIT = 4 << 20,
    /** The exit status of a child that could not start the program. */
    NOT_INSTALLED = 127,
    STREAM_COUNT = 3,
    ARGUMENT_LIMIT = 12,
};

/** Assemblers seek in their output, so they need a name for it. */
#define OUTPUT_PATH "/proc/self/fd/1"

/** The child's standard input, output and error: files in memory. */
struct streams {
    int descriptors[STREAM_COUNT];
};

static bool streams_init(struct streams *streams, const struct variant *source)
{
    bool ok = true;
    for (int i = 0; i < STREAM_COUNT; i++) {
        // Above the standard three even if one of ours is closed, so that dup2() overwrites none.
        int first = memfd_create("assembler", MFD_CLOEXEC);
        streams->descriptors[i] = fcntl(first, F_DUPFD_CLOEXEC, STREAM_COUNT);
        ok &= streams->descriptors[i] >= 0;
        close(first);
    }
    struct text text = {0};
    asm_text_wrap(&text, source);
    int input = streams->descriptors[STDIN_FILENO];
    ok = ok && write_fully(input, text.bytes, text.length) && lseek(input, 0, SEEK_SET) == 0;
    text_deinit(&text);
    return ok;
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
                                             const struct streams *streams)
{
    // The environment could add options, and translate the messages.
    static const char *const environment[] = {"LC_ALL=C", NULL};
    for (int i = 0; i < STREAM_COUNT; i++)
        dup2(streams->descriptors[i], i);
    set_limit(RLIMIT_CORE, 0);
    set_limit(RLIMIT_CPU, CPU_SECONDS_LIMIT);
    set_limit(RLIMIT_FSIZE, OUTPUT_LIMIT);
    set_limit(RLIMIT_AS, MEMORY_LIMIT);
    alarm(SECONDS_LIMIT);
    execvpe(command[0], (char *const *)command, (char *const *)environment);
    _exit(NOT_INSTALLED);
}

static bool run(const char *const *command, const struct streams *streams, int *status)
{
    pid_t child = fork();
    if (child == 0)
        become(command, streams);
    while (child > 0 && waitpid(child, status, 0) < 0)
        if (errno != EINTR)
            return false;
    return child > 0;
}

static bool is_missing(int status)
{
    return WIFEXITED(status) && WEXITSTATUS(status) == NOT_INSTALLED;
}

static bool is_native(const struct arch_assembly *facts)
{
    struct utsname host;
    return uname(&host) == 0 && strncmp(facts->triple, host.machine, strlen(host.machine)) == 0;
}

static bool run_first_installed(const struct arch_assembly *facts, const struct streams *streams,
                                struct arena *arena, int *status)
{
    const char *const commands[][ARGUMENT_LIMIT] = {
        {arena_format(arena, "%s-as", facts->triple), "-o", OUTPUT_PATH, facts->gnu_option},
        {is_native(facts) ? "as" : NULL, "-o", OUTPUT_PATH, facts->gnu_option},
        {"clang", arena_format(arena, "--target=%s", facts->triple), "-fintegrated-as", "-fno-pic",
         "-c", "-xassembler", "-", "-o", OUTPUT_PATH, facts->clang_option},
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (!commands[i][0])
            continue;
        if (!run(commands[i], streams, status))
            return false;
        if (!is_missing(*status))
            break;
    }
    return true;
}

/** Errors read "FILE:LINE: Error: TEXT" from GNU as, and "FILE:LINE:COLUMN: error: TEXT". */
static bool explain(struct assembly *assembly, const struct variant *source,
                    const struct arch *arch, char *messages, struct error *error)
{
    static const char marker[] = ": error: ";
    for (char *line; (line = strsep(&messages, "\n")) != NULL;) {
        const char *found = strcasestr(line, marker);
        if (!found || assembly->complaint_count++)
            continue;
        size_t number = strtoul(strchr(line, ':') + 1, NULL, 10);
        struct place place = number > ASM_PRELUDE_LINES
                                 ? asm_text_place(source, number - ASM_PRELUDE_LINES - 1)
                                 : source->place;
        (void)FAIL_AT(error, place, "the %s assembler says: %.300s", arch->name,
                      found + strlen(marker));
    }
    return assembly->complaint_count > 0;
}

bool assemble(struct assembly *assembly, const struct variant *source, const struct arch *arch,
              struct arena *arena, struct error *error)
{
    *assembly = (struct assembly){0};
    const struct arch_assembly *facts = arch->frames->assembly;
    struct streams streams;
    int status = 0;
    size_t size = 0;
    bool ok =
        (streams_init(&streams, source) && run_first_installed(facts, &streams, arena, &status)) ||
        FAIL_HARNESS(error, "cannot run an assembler: %s", strerror(errno));
    char *messages = read_stream(&streams, STDERR_FILENO, arena, &size);
    if (ok && status == 0)
        assembly->file = read_stream(&streams, STDOUT_FILENO, arena, &assembly->size);
    streams_deinit(&streams);

    if (!ok || status == 0)
        return ok;
    if (is_missing(status))
        return FAIL_UNSUPPORTED(error, source->place,
                                "'asm' for %s needs %s-as or clang, and neither is installed",
                                arch->name, facts->triple);
    if (explain(assembly, source, arch, messages, error))
        return false;
    return FAIL_AT(error, source->place,
                   "the %s assembler did not finish; its limits are %d seconds, %d MiB of memory "
                   "and %d MiB of output",
                   arch->name, CPU_SECONDS_LIMIT, MEMORY_LIMIT >> 20, OUTPUT_LIMIT >> 20);
}
