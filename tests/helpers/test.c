#include "helpers/test.h"

#include "support/file.h"
#include "support/text.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    COMMAND_SECONDS = 300,
    /** What timeout(1) exits with when time runs out. */
    STATUS_TIMED_OUT = 124,
    STATUS_SIGNAL_BASE = 128,
    FILE_LIMIT = 1 << 28,
    OPEN_FOLDER_LIMIT = 16,
};

static int command_seconds = COMMAND_SECONDS;

void allow_commands(int seconds)
{
    command_seconds = seconds;
}

static struct arena kept;
static char *scratch_folder;
static pid_t scratch_owner;

static const char *keep(struct text *text)
{
    const char *string = arena_string(&kept, text_string(text));
    text_deinit(text);
    return string;
}

__attribute__((format(printf, 1, 0))) static const char *formatted_list(const char *format,
                                                                        va_list arguments)
{
    struct text text = {0};
    text_add_list(&text, format, arguments);
    return keep(&text);
}

const char *formatted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *string = formatted_list(format, arguments);
    va_end(arguments);
    return string;
}

void fail_test(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s\n", formatted_list(format, arguments));
    va_end(arguments);
    fail();
    abort();
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch_folder(void)
{
    // A forked child inherits this handler, but not the folder.
    if (getpid() == scratch_owner)
        nftw(scratch_folder, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!scratch_folder) {
        const char *parent = getenv("TMPDIR");
        scratch_folder = arena_format(&kept, "%s/truestack-test-XXXXXX", parent ? parent : "/tmp");
        if (!mkdtemp(scratch_folder))
            fail_test("cannot make %s", scratch_folder);
        scratch_owner = getpid();
        atexit(remove_scratch_folder);
    }
    return formatted("%s/%s", scratch_folder, name);
}

const char *scratch_write_bytes(const char *name, const void *bytes, size_t size)
{
    const char *path = scratch_path(name);
    struct error error;
    if (!file_write(path, bytes, size, &error))
        fail_test("%s: %s", error.where, error.message);
    return path;
}

const char *scratch_write(const char *name, const char *text)
{
    return scratch_write_bytes(name, text, strlen(text));
}

const char *read_whole_file(const char *path, size_t *size)
{
    uint8_t *bytes = NULL;
    size_t ignored = 0;
    struct error error;
    if (!file_read(&kept, path, FILE_LIMIT, &bytes, size ? size : &ignored, &error))
        fail_test("%s: %s", error.where, error.message);
    return (const char *)bytes;
}

/** `command`, wrapped in its folder, time limit and redirections. */
static const char *wrap_command(const char *command, const char *out_path, const char *err_path)
{
    struct text text = {0};
    text_add(&text, "cd ");
    text_add_shell_word(&text, SOURCE_DIR);
    text_add(&text, " && timeout --kill-after=5 %d sh -c ", command_seconds);
    text_add_shell_word(&text, command);
    text_add(&text, " </dev/null >");
    text_add_shell_word(&text, out_path);
    text_add(&text, " 2>");
    text_add_shell_word(&text, err_path);
    return keep(&text);
}

struct outcome run_shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = formatted_list(format, arguments);
    va_end(arguments);

    const char *out_path = scratch_path(".out");
    const char *err_path = scratch_path(".err");
    // NOLINTNEXTLINE(cert-env33-c): running a shell command is the purpose.
    int status = system(wrap_command(command, out_path, err_path));
    status = WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_SIGNAL_BASE + WTERMSIG(status);
    if (status == STATUS_TIMED_OUT)
        fail_test("out of time: %s", command);
    return (struct outcome){command, status, read_whole_file(out_path, NULL),
                            read_whole_file(err_path, NULL)};
}

void check_contains(const char *text, const char *part, int wanted, const char *file, int line)
{
    if (!text || (strstr(text, part) != NULL) != wanted)
        fail_test("%s:%d: expected %s\"%s\" in:\n%.8000s", file, line, wanted ? "" : "no ", part,
                  text ? text : "(null)");
}

void check_status(struct outcome outcome, int status, const char *file, int line)
{
    if (outcome.status != status)
        fail_test("%s:%d: expected status %d, not %d, from: %s\n%.8000s%.8000s", file, line, status,
                  outcome.status, outcome.command, outcome.out, outcome.err);
}
