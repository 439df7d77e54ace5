#include "support/shortage.h"

#include "support/alloc.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /** An exit status of this plus a shortage may mean that shortage. */
    FIRST_STATUS = 230,
    KIB = 1024,
};

static const char *const names[SHORTAGE_COUNT] = {
    [SHORT_OF_MEMORY] = "memory",       [SHORT_OF_DESCRIPTORS] = "file descriptors",
    [SHORT_OF_PROCESSES] = "processes", [SHORT_OF_FILE_SIZE] = "the allowed file size",
    [SHORT_OF_DISK] = "disk space",     [SHORT_OF_CPU_TIME] = "CPU time",
};

static const struct limit {
    enum shortage shortage;
    unsigned resource;
    const char *name;
    rlim_t divisor;
    const char *unit;
    /** Below this, ordinary programs begin to fail. */
    rlim_t low;
} limits[] = {
    {SHORT_OF_MEMORY, RLIMIT_AS, "address space (ulimit -v)", KIB, " KiB", 16UL << 30},
    {SHORT_OF_MEMORY, RLIMIT_DATA, "data (ulimit -d)", KIB, " KiB", 4UL << 30},
    {SHORT_OF_DESCRIPTORS, RLIMIT_NOFILE, "open files (ulimit -n)", 1, "", 256},
    {SHORT_OF_PROCESSES, RLIMIT_NPROC, "processes (ulimit -u)", 1, "", 1024},
    {SHORT_OF_FILE_SIZE, RLIMIT_FSIZE, "file size (ulimit -f)", 1, " bytes", 1UL << 30},
    {SHORT_OF_CPU_TIME, RLIMIT_CPU, "CPU time (ulimit -t)", 1, " s", 60},
};

/**
 * By shortage: some process has ended for it. Without that, the same status is a plug-in's or a
 * command's own. All forks share it. The program exports the pointer, so that it takes the place of
 * the one in each plug-in's copy of this file. It is weak, or ASan would take the two for a
 * mistake.
 */
extern volatile bool *truestack_shortages_met __attribute__((weak, visibility("default")));
volatile bool *truestack_shortages_met;

__attribute__((constructor)) static void share_shortages(void)
{
    static bool unshared[SHORTAGE_COUNT];
    if (truestack_shortages_met)
        return;
    void *shared =
        mmap(NULL, sizeof unshared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    truestack_shortages_met = shared == MAP_FAILED ? unshared : shared;
}

static void (*leave_first_process)(const struct error *error);
static pid_t first_process;

static rlim_t value_of(unsigned resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

enum shortage shortage_of_errno(int cause)
{
    switch (cause) {
    case ENOMEM:
        return SHORT_OF_MEMORY;
    case EMFILE:
    case ENFILE:
        return SHORT_OF_DESCRIPTORS;
    case EAGAIN:
        return SHORT_OF_PROCESSES;
    case EFBIG:
        return SHORT_OF_FILE_SIZE;
    case ENOSPC:
    case EDQUOT:
        return SHORT_OF_DISK;
    default:
        return SHORT_OF_NOTHING;
    }
}

enum shortage shortage_of_signal(int number)
{
    // The hard limit of CPU time is enforced with SIGKILL. With no limit, the kernel sends none.
    if ((number == SIGXCPU || number == SIGKILL) && value_of(RLIMIT_CPU) != RLIM_INFINITY)
        return SHORT_OF_CPU_TIME;
    return number == SIGXFSZ && value_of(RLIMIT_FSIZE) != RLIM_INFINITY ? SHORT_OF_FILE_SIZE
                                                                        : SHORT_OF_NOTHING;
}

enum shortage shortage_of_status(int status)
{
    if (WIFSIGNALED(status))
        return shortage_of_signal(WTERMSIG(status));
    int shortage = WEXITSTATUS(status) - FIRST_STATUS;
    return shortage > 0 && shortage < SHORTAGE_COUNT && truestack_shortages_met[shortage]
               ? (enum shortage)shortage
               : SHORT_OF_NOTHING;
}

void exit_short_of(enum shortage shortage)
{
    if (shortage == SHORT_OF_NOTHING || (shortage == SHORT_OF_MEMORY && has_memory_to_spare()))
        abort();
    if (getpid() == first_process) {
        struct error error;
        fail_short_of(&error, "the command", shortage);
        leave_first_process(&error);
    }
    truestack_shortages_met[shortage] = true;
    _exit(FIRST_STATUS + (int)shortage);
}

void exit_for_errno(void)
{
    exit_short_of(shortage_of_errno(errno));
}

void on_shortage(void (*leave)(const struct error *error))
{
    leave_first_process = leave;
    first_process = getpid();
}

static void add_limit(struct error *error, const struct limit *limit)
{
    size_t length = strlen(error->message);
    snprintf(error->message + length, sizeof error->message - length, "; the limit on %s is %lu%s",
             limit->name, value_of(limit->resource) / limit->divisor, limit->unit);
}

bool fail_short_of(struct error *error, const char *who, enum shortage shortage)
{
    (void)FAIL(error, "%s ran out of %s", who, names[shortage]);
    for (const struct limit *limit = limits; limit < limits + COUNT_OF(limits); limit++)
        if (limit->shortage == shortage && value_of(limit->resource) != RLIM_INFINITY)
            add_limit(error, limit);
    return false;
}

bool fail_for_errno(struct error *error, const char *task)
{
    enum shortage shortage = shortage_of_errno(errno);
    return shortage == SHORT_OF_NOTHING
               ? FAIL_HARNESS(error, "%s failed: %s", task, strerror(errno))
               : fail_short_of(error, task, shortage);
}

bool has_addresses_to_spare(size_t size)
{
    void *room = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return room != MAP_FAILED && munmap(room, size) == 0;
}

bool has_memory_to_spare(void)
{
    return has_addresses_to_spare(2UL << 30);
}

void note_low_limits(struct error *error)
{
    for (const struct limit *limit = limits; limit < limits + COUNT_OF(limits); limit++)
        if (value_of(limit->resource) < limit->low)
            add_limit(error, limit);
}
