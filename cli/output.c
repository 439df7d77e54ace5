#include "cli/commands.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/** The errno of the first write to standard output that failed, or 0. */
static int output_failure;

static void do_nothing(int number)
{
    (void)number;
}

void standard_streams_init(void)
{
    // A closed one's number would go to the next file. Writes to this stand-in still fail.
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++)
        if (fcntl(number, F_GETFD) < 0)
            (void)open("/dev/null", O_RDONLY);
    // Unlike SIG_IGN, a handler is not passed on to the programs that we start.
    signal(SIGPIPE, do_nothing);
    signal(SIGXFSZ, do_nothing);
}

static void note_write(bool is_done)
{
    if (!is_done && !output_failure)
        output_failure = errno;
}

enum exit_status standard_streams_finish(enum exit_status status)
{
    note_write(fflush(stdout) == 0);
    if (!ferror(stdout))
        return status;
    struct error error;
    (void)FAIL(&error, "cannot write to standard output: %s",
               strerror(output_failure ? output_failure : EIO));
    enum exit_status failure = print_error(&error);
    return failure > status ? failure : status;
}

enum exit_status print_error(const struct error *error)
{
    bool is_ours = error->kind == ERROR_HARNESS;
    note_write(fflush(stdout) == 0);
    fprintf(stderr, "%s: %s: %s\n", error->where[0] ? error->where : "truestack",
            is_ours ? "internal error" : "error", error->message);
    return is_ours ? EXIT_HARNESS_FAULT : EXIT_BAD_INPUT;
}

void print_text(struct text *text)
{
    note_write(fputs(text_string(text), stdout) >= 0 && fflush(stdout) == 0);
    text_deinit(text);
    if (output_failure == EPIPE)
        _exit((int)standard_streams_finish(EXIT_AS_EXPECTED));
}

bool is_terminal(int descriptor)
{
    const char *kind = getenv("TERM");
    return isatty(descriptor) && !(kind && strcmp(kind, "dumb") == 0);
}
