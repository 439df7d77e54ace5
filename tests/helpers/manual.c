#include "helpers/manual.h"

#include "helpers/test.h"

#include <fnmatch.h>
#include <stdbool.h>
#include <string.h>

#include "support/text.h"

static const char *between(const char *start, const char *end)
{
    return formatted("%.*s", (int)(end - start), start);
}

static struct outcome run_in(const char *folder, const char *commands)
{
    return run_shell("set -e; cd %s; export PATH=" BUILD_DIR ":$PATH CPATH=" SOURCE_DIR "/include\n"
                     "exec 2>&1\n%s",
                     folder, commands);
}

static bool is_quoted_by(const char *output, const char *quotation)
{
    struct text pattern = {0};
    for (const char *at = quotation; *at; at++) {
        if (strncmp(at, "...\n", 4) == 0) {
            text_add(&pattern, "*");
            at += 3;
        } else {
            text_add(&pattern, "\\%c", *at);
        }
    }
    bool matches = fnmatch(text_string(&pattern), output, 0) == 0;
    text_deinit(&pattern);
    return matches;
}

static size_t run_session(const char *folder, const char *session)
{
    size_t count = 0;
    for (const char *prompt = session; *prompt; count++) {
        assert_memory_equal(prompt, "$ ", 2);
        const char *line_end = strchr(prompt, '\n');
        const char *next = strstr(line_end, "\n$ ");
        next = next ? next + 1 : strchr(line_end, '\0');
        const char *command = between(prompt + 2, line_end);
        const char *quotation = between(line_end + 1, next);

        struct outcome outcome = run_in(folder, command);
        if (!is_quoted_by(outcome.out, quotation))
            fail_test("`%s` printed\n%sbut the page has\n%s", command, outcome.out, quotation);
        assert_status(outcome, strstr(quotation, "FAIL") || strstr(quotation, "FOUND") ? 1 : 0);
        prompt = next;
    }
    return count;
}

/** The name in a first line such as "# cases/a.yaml" or "// mine.c", or NULL. */
static const char *file_name_of(const char *block)
{
    const char *name = block + strspn(block, "#/");
    if (name == block || *name++ != ' ')
        return NULL;
    const char *end = name + strcspn(name, " \n");
    return *end == '\n' ? between(name, end) : NULL;
}

static size_t follow_block(const char *folder, const char *language, const char *block,
                           enum slow_commands slow)
{
    const char *name = file_name_of(block);
    if (name) {
        const char *save = formatted("install -D %s %s", scratch_write("block", block), name);
        assert_status(run_in(folder, save), 0);
    } else if (strcmp(language, "diff") == 0) {
        assert_status(run_in(folder, formatted("patch -p1 <%s", scratch_write("block", block))), 0);
    } else if (strcmp(language, "console") == 0) {
        return run_session(folder, block);
    } else if (strcmp(language, "sh") == 0 && slow == WITH_SLOW_COMMANDS) {
        assert_status(run_in(folder, block), 0);
        return 1;
    }
    return 0;
}

size_t follow_page(const char *page, enum slow_commands slow)
{
    const char *folder = scratch_path(page);
    assert_status(run_shell("mkdir -p %s && ln -s " BUILD_DIR " %s/build", folder, folder), 0);

    size_t count = 0;
    const char *fence = read_whole_file(formatted(SOURCE_DIR "/%s", page), NULL);
    while ((fence = strstr(fence, "\n```"))) {
        const char *language = fence + strlen("\n```");
        const char *line_end = strchr(language, '\n');
        const char *end = strstr(line_end, "\n```\n");
        assert_non_null(end);
        count +=
            follow_block(folder, between(language, line_end), between(line_end + 1, end + 1), slow);
        fence = end + 1;
    }
    return count;
}
