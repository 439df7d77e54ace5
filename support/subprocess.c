#include "support/subprocess.h"

#include "support/file.h"
#include "support/keeper.h"
#include "support/shortage.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READ_END = 0,
    WRITE_END = 1,
    CHUNK_SIZE = 1 << 16,
    STATUS_SIGNALLED = 128,
    /** How many chunks it may still print once its input is closed. */
    LAST_WORDS_LIMIT = 1000,
};

void subprocess_start(struct subprocess *child, const char *const *argv)
{
    *child = (struct subprocess){0};
    int output[2];
    int errors[2];
    // We keep both ends of its input, so that writing after its death raises no SIGPIPE.
    if (pipe2(child->input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0 ||
        pipe2(errors, O_CLOEXEC) != 0)
        exit_for_errno();
    fcntl(child->input[WRITE_END], F_SETFL, O_NONBLOCK);
    child->output = output[READ_END];
    child->errors = errors[READ_END];
    child->keeper = keeper_start(
        argv, (const int[]){child->input[READ_END], output[WRITE_END], errors[WRITE_END]});
    if (child->keeper < 0)
        exit_for_errno();
    close(output[WRITE_END]);
    close(errors[WRITE_END]);
}

static void send_some(struct subprocess *child)
{
    struct text *text = &child->to_send;
    if (child->sent == text->length)
        return;
    ssize_t count =
        write(child->input[WRITE_END], text->bytes + child->sent, text->length - child->sent);
    child->sent += count > 0 ? (size_t)count : 0;
    if (child->sent == text->length)
        child->sent = text->length = 0;
}

/** Returns false at the end of the stream. */
static bool pass_on_errors(struct subprocess *child)
{
    char bytes[4096];
    ssize_t count = read(child->errors, bytes, sizeof bytes);
    if (count <= 0)
        return false;
    write_fully(STDERR_FILENO, bytes, (size_t)count);
    size_t length = strlen(child->last_error);
    for (const char *byte = bytes; byte < bytes + count; byte++) {
        bool is_break = *byte == '\n' || *byte == '\r';
        if (!is_break && child->error_line_is_over)
            length = 0;
        if (!is_break && length + 1 < sizeof child->last_error)
            child->last_error[length++] = *byte;
        child->error_line_is_over = is_break;
    }
    child->last_error[length] = '\0';
    return true;
}

/** The keeper holds the output open, so that ends only when all of the command is gone. */
static bool receive_some(struct subprocess *child)
{
    size_t kept = child->received.count - child->consumed;
    char *bytes = child->received.items =
        grow(child->received.items, &child->received.capacity, kept + CHUNK_SIZE, 1);
    memmove(bytes, bytes + child->consumed, kept);
    ssize_t count = read(child->output, bytes + kept, CHUNK_SIZE);
    child->consumed = 0;
    child->received.count = kept + (count > 0 ? (size_t)count : 0);
    return count > 0;
}

/** Waits for something to do, and does it. False at the end of the output, or of the time. */
static bool attend(struct subprocess *child, int milliseconds)
{
    send_some(child);
    // They are looked at in this order, so a line that came before the side's message is seen too.
    struct pollfd awaited[] = {
        {.fd = child->side.serve ? child->side.descriptor : -1, .events = POLLIN},
        {.fd = child->errors, .events = POLLIN},
        {.fd = child->output, .events = POLLIN},
        {.fd = child->to_send.length ? child->input[WRITE_END] : -1, .events = POLLOUT},
    };
    if (poll(awaited, COUNT_OF(awaited), milliseconds) == 0)
        return false;
    if (awaited[1].revents)
        pass_on_errors(child);
    if (awaited[2].revents)
        return receive_some(child);
    if (awaited[0].revents && child->side.serve)
        child->side.serve(child->side.context);
    return true;
}

static void reap(struct subprocess *child)
{
    if (child->keeper <= 0)
        return;
    int status = 0;
    kill(child->keeper, SIGTERM);
    while (waitpid(child->keeper, &status, 0) < 0 && errno == EINTR)
        continue;
    child->keeper = 0;
    fcntl(child->errors, F_SETFL, O_NONBLOCK);
    while (pass_on_errors(child))
        continue;

    int number = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - STATUS_SIGNALLED;
    // The keeper ends the command with SIGKILL, so that signal tells nothing.
    enum shortage shortage = number == SIGKILL ? SHORT_OF_NOTHING : shortage_of_signal(number);
    if (shortage == SHORT_OF_NOTHING && WIFEXITED(status))
        shortage = shortage_of_status(status);
    if (shortage != SHORT_OF_NOTHING)
        exit_short_of(shortage);
    const char *name = number > 0 ? sigabbrev_np(number) : NULL;
    const char *colon = child->last_error[0] ? ": " : "";
    if (name)
        snprintf(child->ending, sizeof child->ending, "was killed by SIG%s%s%s", name, colon,
                 child->last_error);
    else
        snprintf(child->ending, sizeof child->ending, "exited with status %d%s%s",
                 WEXITSTATUS(status), colon, child->last_error);
}

static char *take_line(struct subprocess *child)
{
    size_t available = child->received.count - child->consumed;
    if (available == 0)
        return NULL;
    char *line = child->received.items + child->consumed;
    char *end = memchr(line, '\n', available);
    if (!end)
        return NULL;
    child->consumed += (size_t)(end - line) + 1;
    end -= end > line && end[-1] == '\r';
    for (char *nul = line; (nul = memchr(nul, '\0', (size_t)(end - nul)));)
        *nul = '?';
    *end = '\0';
    return line;
}

char *subprocess_read_line(struct subprocess *child)
{
    char *line = NULL;
    while (child->keeper > 0 && !(line = take_line(child))) {
        bool is_too_long = child->received.count - child->consumed > SUBPROCESS_LINE_LIMIT;
        if (is_too_long || !attend(child, -1))
            reap(child);
        if (is_too_long)
            snprintf(child->ending, sizeof child->ending, "printed a line of over %d bytes",
                     SUBPROCESS_LINE_LIMIT);
    }
    return line;
}

void subprocess_stop(struct subprocess *child, int grace_milliseconds)
{
    close(child->input[WRITE_END]);
    child->sent = child->to_send.length = 0;
    for (int i = 0; i < LAST_WORDS_LIMIT && child->keeper > 0 && attend(child, grace_milliseconds);
         i++)
        child->consumed = child->received.count;
    reap(child);
    close(child->input[READ_END]);
    close(child->output);
    close(child->errors);
    text_deinit(&child->to_send);
    free(child->received.items);
}
