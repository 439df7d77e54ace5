/* What a plug-in learns of modules that come and go, and of stacks. */
#include "helpers/probe.h"

#include <string.h>

static const char *const reloading =
    "modules: {old: {loaded: false}, new: {loaded: false, at: old}, jit: {anonymous: true}}\n"
    "functions:\n"
    "  main: {calls: [idle, {load: old}, small, {unload: old}, {load: new}, large, {unload: new},\n"
    "                 generated, idle]}\n"
    "  idle: {}\n"
    "  small: {module: old, frame: sp, size: 16}\n"
    "  large: {module: new, frame: sp, size: 96}\n"
    "  generated: {module: jit}\n"
    "stop: [idle+0, small+0, large+0]\n";

static void a_plugin_is_told_of_modules_in_order_and_never_of_anonymous_code(void **state)
{
    const char *events = "";
    for (const char *line = probe_log(reloading, "--arch aarch64"); *line;
         line = strchr(line, '\n') + 1) {
        int length = (int)strcspn(line, strncmp(line, "walk ", strlen("walk ")) == 0 ? " " : "\n");
        events = formatted("%s%.*s, ", events, length, line);
    }
    assert_string_equal(events, "load program, walk, load old, walk, unload old, load new, walk, "
                                "unload new, walk, ");
}

static void a_walker_with_a_stale_list_of_modules_is_caught(void **state)
{
    assert_every_walk_exact(run_text(reloading, probe("none")));
    struct run run = run_text(reloading, formatted("--arch x86_64 %s", probe("forgets")));
    assert_status(run.outcome, 1);
    assert_string_equal(
        string_at(finding_of(case_of(run, NULL, NULL, NULL), "large", NULL), "blame"), "unwinder");
}

static void each_stack_lies_over_a_guard_page(void **state)
{
    assert_every_walk_exact(
        run_text("stacks: {high: {place: above}, low: {size: 8192}, lower: {size: 8192}}\n"
                 "functions: {main: {stack: high, calls: next}, next: {stack: low, calls: last},\n"
                 "            last: {}}\n",
                 probe("guards=4")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plugin_is_told_of_modules_in_order_and_never_of_anonymous_code),
        cmocka_unit_test(a_walker_with_a_stale_list_of_modules_is_caught),
        cmocka_unit_test(each_stack_lies_over_a_guard_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
