#include "helpers/browser.h"

#include "helpers/report.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t driver;
static FILE *replies;

void browser_start(const char *name)
{
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends), 0);
    signal(SIGPIPE, SIG_IGN);
    driver = fork();
    assert_true(driver >= 0);
    if (driver == 0) {
        dup2(ends[1], STDIN_FILENO);
        dup2(ends[1], STDOUT_FILENO);
        execl("/usr/bin/python3", "/usr/bin/python3", SOURCE_DIR "/tests/helpers/browse.py", name,
              NULL);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    replies = fdopen(ends[0], "r");
}

void browser_stop(void)
{
    fclose(replies);
    waitpid(driver, NULL, 0);
}

/** The arguments that are not NULL go to that method of browse.py's Tab. */
static const char *ask(const char *method, const char *first, const char *second)
{
    json_t *request = json_pack("[s, s*, s*]", method, first, second);
    json_dumpfd(request, fileno(replies), 0);
    json_decref(request);
    dprintf(fileno(replies), "\n");
    char *line = NULL;
    size_t room = 0;
    json_t *reply = getline(&line, &room, replies) > 0 ? json_loads(line, 0, NULL) : NULL;
    free(line);
    if (!json_object_get(reply, "value"))
        fail_test("%s %s %s: %s", method, first ? first : "", second ? second : "",
                  reply ? string_at(reply, "error") : "the browser has ended");
    const char *value = formatted("%s", string_at(reply, "value"));
    json_decref(reply);
    return value;
}

void browser_change_tab(void)
{
    ask("change_tab", NULL, NULL);
}

void browser_open(const char *url)
{
    ask("open", url, NULL);
}

void browser_navigate(const char *url)
{
    ask("navigate", url, NULL);
}

void browser_reload(void)
{
    ask("reload", NULL, NULL);
}

void browser_back(void)
{
    ask("back", NULL, NULL);
}

void browser_resize(int width)
{
    ask("resize", formatted("%d", width), NULL);
}

void browser_click(const char *selector, const char *text)
{
    ask("click", selector, text);
}

void browser_press(const char *keys)
{
    ask("press", keys, NULL);
}

const char *browser_evaluate(const char *expression)
{
    return ask("evaluate", expression, NULL);
}

const char *browser_read(const char *selector)
{
    return ask("read", selector, NULL);
}
