/* The loops of the bundled scenarios are recursions, and their depth changes no finding. */
#include "helpers/guest.h"
#include "helpers/soundness.h"
#include "support/text.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define KEY "recurse: "

enum {
    FACTOR = 10000,
    /** A managed stack holds at most 65,536 methods and locals, and Azul's 2 MiB. */
    MANAGED_FACTOR = 100,
    RECURSE_LIMIT = 100000,
};

static const char *multiplied(const char *scenario, long factor)
{
    struct text text = {0};
    for (const char *key = NULL; (key = strstr(scenario, KEY));) {
        char *rest = NULL;
        long count = factor * strtol(key + strlen(KEY), &rest, 10);
        text_add(&text, "%.*s" KEY "%ld", (int)(key - scenario), scenario,
                 count < RECURSE_LIMIT ? count : RECURSE_LIMIT);
        scenario = rest;
    }
    const char *result = formatted("%s%s", text_string(&text), scenario);
    text_deinit(&text);
    return result;
}

/** To walk at every visit would take time in proportion to the square of the depth. */
static const char *first_visits(const char *path, const char *arch, const char *offset)
{
    return run_shell(TRUESTACK " show %s --arch %s --stop every --max-stops 100000 | "
                               "awk '/^[^ ].*%s@1$/ { printf \" --stop %%s\", $NF }'",
                     path, arch, offset)
        .out;
}

static void assert_depth_changes_nothing(const char *path)
{
    const char *name = strrchr(path, '/') + 1;
    const char *text = run_shell("grep -v '^expect: {frames' %s", path).out;
    bool is_managed = run_shell("grep -E 'frame: [a-z]+[.]' %s", path).status == 0;
    const char *shallow = scratch_write(name, text);
    const char *deep = scratch_write(formatted("deep-%s", name),
                                     multiplied(text, is_managed ? MANAGED_FACTOR : FACTOR));
    // A larger count may take more code, which moves the stops. So this is only for the first
    // architecture that runs it, and with managed frames or on ARM only for the entries of
    // functions.
    for (const char *const *arch = every_arch; *arch; arch++) {
        const char *stops =
            first_visits(shallow, *arch, is_managed || strcmp(*arch, "arm") == 0 ? "[+]0x0" : "");
        if (!*stops)
            continue;
        assert_same_findings(run_truestack("run %s --arch %s%s", shallow, *arch, stops),
                             run_truestack("run %s --arch %s%s", deep, *arch, stops));
        return;
    }
    fail_test("%s has no stop on any architecture", path);
}

static void a_far_deeper_recursion_gives_the_same_findings(void **state)
{
    // Those that are deep already have too many stops to list.
    struct outcome found = run_shell("grep -rl '" KEY "' scenarios --exclude deep-stack.yaml "
                                     "--exclude deep-expressions.yaml --exclude deep.yaml");
    assert_status(found, 0);
    for (const char *line = found.out; *line; line = strchr(line, '\n') + 1)
        assert_depth_changes_nothing(formatted("%.*s", (int)strcspn(line, "\n"), line));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_far_deeper_recursion_gives_the_same_findings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
