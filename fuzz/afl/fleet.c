#include "fuzz/afl/fleet.h"

#include "fuzz/afl/input.h"
#include "fuzz/afl/state.h"
#include "support/child.h"
#include "support/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    TIMEOUT_MILLISECONDS = 1000,
    /** After this many inputs the target starts afresh, which bounds what leaks can cost. */
    INPUTS_PER_PROCESS = 10000,
    STOP_TICK_MICROSECONDS = 10000,
    STOP_TICK_LIMIT = 1000,
    LOG_SIZE_LIMIT = 1 << 28,
};

static const char *find_on_path(struct arena *arena, const char *name)
{
    const char *folders = getenv("PATH");
    for (size_t length = 0; folders && *folders; folders += length + (folders[length] == ':')) {
        length = strcspn(folders, ":");
        const char *path = arena_format(arena, "%.*s/%s", (int)length, folders, name);
        if (access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

bool afl_fleet_init(struct afl_fleet *fleet, const struct campaign *campaign, struct error *error)
{
    *fleet = (struct afl_fleet){.campaign = campaign};
    struct arena *arena = &fleet->arena;
    const struct unwinder *unwinder = campaign->settings->unwinders.items;
    const char *built_ins = unwinder_folder(arena);
    const char *plugin = unwinder->is_built_in ? arena_format(arena, "%s/../afl/unwinders/%s",
                                                              built_ins, basename(unwinder->path))
                                               : unwinder->path;
    fleet->unwinder = arena_format(arena, "%s:%s", plugin, unwinder->options);
    fleet->target = arena_format(arena, "%s/../fuzz/afl-unwinder", built_ins);
    fleet->mutator = arena_format(arena, "%s/../fuzz/afl-mutator.so", built_ins);
    fleet->fuzzer = find_on_path(arena, "afl-fuzz");
    if (!fleet->fuzzer)
        return FAIL(error, "--afl needs afl-fuzz, which is not on the PATH: install afl++");
    return (access(fleet->target, X_OK) == 0 && access(plugin, R_OK) == 0) ||
           FAIL(error,
                "this truestack lacks its parts for AFL++: install the package truestack-afl, "
                "or install afl++, run cmake and build again");
}

void afl_fleet_deinit(struct afl_fleet *fleet)
{
    afl_fleet_stop(fleet);
    free(fleet->pids.items);
    arena_deinit(&fleet->arena);
}

static void instruct_target(const struct afl_fleet *fleet)
{
    const struct campaign *campaign = fleet->campaign;
    struct text arch_names = {0};
    struct text mode_names = {0};
    for (size_t i = 0; i < campaign->rule_count; i++) {
        text_add(&arch_names, "%s ", campaign->rules[i].arch->name);
        text_add(&mode_names, "%s ", fuzz_mode_names[campaign->rules[i].mode]);
    }
    setenv(AFL_UNWINDER_VARIABLE, fleet->unwinder, 1);
    setenv(AFL_ARCHES_VARIABLE, text_string(&arch_names), 1);
    setenv(AFL_MODES_VARIABLE, text_string(&mode_names), 1);
    setenv(AFL_WITHOUT_VARIABLE, text_string(&campaign->settings->without), 1);
    if (campaign->known_causes)
        setenv(AFL_KNOWN_VARIABLE, campaign->known_causes, 1);
    setenv(AFL_STATE_VARIABLE, fleet->state_path, 1);
    text_deinit(&arch_names);
    text_deinit(&mode_names);
}

static void instruct_fuzzer(const struct afl_fleet *fleet)
{
    static const char *const switches[] = {
        "AFL_AUTORESUME",
        "AFL_NO_UI",
        // Each of the generator's decisions has a fixed place, so no bytes may move.
        "AFL_CUSTOM_MUTATOR_ONLY",
        "AFL_DISABLE_TRIM",
        // These three spare the user from changing the system.
        "AFL_NO_AFFINITY",
        "AFL_SKIP_CPUFREQ",
        "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES",
        // Jobs trade inputs every minute.
        "AFL_SYNC_TIME",
        // The status with which the host ends an unwinder that ignores its limits.
        "AFL_CRASH_EXITCODE",
    };
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        setenv(switches[i], "1", 0);
    setenv("AFL_CUSTOM_MUTATOR_LIBRARY", fleet->mutator, 0);
    setenv("ASAN_OPTIONS", "abort_on_error=1:symbolize=0:detect_leaks=0:malloc_context_size=0", 1);
    // afl-fuzz refuses one that is not made for it.
    unsetenv("LSAN_OPTIONS");
    // A sanitizer's runtime is for the target, and not for afl-fuzz.
    const char *preloaded = getenv("LD_PRELOAD");
    if (preloaded)
        setenv("AFL_PRELOAD", preloaded, 0);
    unsetenv("LD_PRELOAD");
}

static const char *log_path(struct afl_fleet *fleet, size_t job)
{
    return arena_format(&fleet->arena, "%s/job%zu.log", fleet->state_path, job);
}

static _Noreturn void become_fuzzer(struct afl_fleet *fleet, size_t job)
{
    struct arena *arena = &fleet->arena;
    // Ctrl-C is for the campaign alone. If that is killed, afl-fuzz still gets to clean up.
    setpgid(0, 0);
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    int log = open(log_path(fleet, job), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    dup2(log, STDERR_FILENO);
    child_isolate(true);
    instruct_target(fleet);
    instruct_fuzzer(fleet);
    // clang-format off
    execl(fleet->fuzzer, fleet->fuzzer,
          "-i", arena_format(arena, "%s/seeds", fleet->state_path),
          "-o", fleet->state_path,
          "-S", arena_format(arena, "job%zu", job),
          "-s", arena_format(arena, "%u", (uint32_t)(fleet->campaign->seed + job)),
          "-t", arena_format(arena, "%d", TIMEOUT_MILLISECONDS),
          "-G", arena_format(arena, "%d", AFL_INPUT_MOST),
          "--", fleet->target, arena_format(arena, "-%d", INPUTS_PER_PROCESS), (char *)NULL);
    // clang-format on
    perror(fleet->fuzzer);
    _exit(EXIT_FAILURE);
}

void afl_fleet_start(struct afl_fleet *fleet, const char *state_path)
{
    fleet->state_path = state_path;
    for (size_t job = 0; job < fleet->campaign->settings->jobs; job++) {
        pid_t pid = child_fork();
        if (pid == 0)
            become_fuzzer(fleet, job);
        *VECTOR_ADD(&fleet->pids) = pid;
    }
}

/** The reducer waits for any child, so it may have collected this one already. */
static bool is_running(pid_t *pid)
{
    if (*pid && waitpid(*pid, NULL, WNOHANG) != 0)
        *pid = 0;
    return *pid != 0;
}

/** Its last words follow "PROGRAM ABORT : " or "SYSTEM ERROR : ", and perhaps a colour. */
static const char *reason_in_log(struct arena *arena, const char *path)
{
    uint8_t *log = NULL;
    size_t size = 0;
    struct error ignored;
    if (!file_read(arena, path, LOG_SIZE_LIMIT, &log, &size, &ignored))
        return "";
    const char *reason = strstr((char *)log, "PROGRAM ABORT : ");
    reason = reason ? reason : strstr((char *)log, "SYSTEM ERROR : ");
    if (!reason)
        return "";
    reason = strchr(reason, ':') + 2;
    if (*reason == '\033' && strchr(reason, 'm'))
        reason = strchr(reason, 'm') + 1;
    return arena_format(arena, ": %.*s", (int)strcspn(reason, "\033\n"), reason);
}

bool afl_fleet_check(struct afl_fleet *fleet, struct error *error)
{
    for (size_t job = 0; job < fleet->pids.count; job++) {
        if (is_running(&fleet->pids.items[job]))
            continue;
        const char *log = log_path(fleet, job);
        return FAIL_HARNESS(error, "afl-fuzz stopped%s (see %s)", reason_in_log(&fleet->arena, log),
                            log);
    }
    return true;
}

void afl_fleet_stop(struct afl_fleet *fleet)
{
    pid_t *pids = fleet->pids.items;
    for (size_t job = 0; job < fleet->pids.count; job++)
        if (is_running(&pids[job]))
            kill(pids[job], SIGTERM);
    unsigned ticks = 0;
    for (size_t job = 0; job < fleet->pids.count; job++) {
        while (is_running(&pids[job]) && ticks++ < STOP_TICK_LIMIT)
            usleep(STOP_TICK_MICROSECONDS);
        if (pids[job])
            child_kill(pids[job]);
    }
    fleet->pids.count = 0;
}
