/* With several -u, `run` and `show` put the answers in one table. */
#include "helpers/report.h"

#include <string.h>

#define THREE_FRAMES "scenarios/basics/three-frames.yaml --arch x86_64"

/** With runs of spaces made single. */
static const char *squeezed(const char *text)
{
    return run_shell("tr -s ' ' <%s", scratch_write("table", text)).out;
}

static void show_has_a_column_for_each_unwinder(void **state)
{
    const char *table = squeezed(
        run_shell(TRUESTACK " show " THREE_FRAMES " --stop emit -u cfi -u broken:one-frame").out);
    assert_contains(table,
                    "side by side:\n true cfi broken:one-frame\n #0 emit+0x0 sp=S same same\n");
    assert_contains(table, " sp=S+0x8 same (said it was complete)\n #2 main+");
    assert_contains(table, " verdict exact cut_short\n");
    assert_lacks(run_shell(TRUESTACK " show " THREE_FRAMES " -u cfi").out, "side by side");
}

static void run_shows_what_the_others_answer_at_a_finding(void **state)
{
    struct run run = run_truestack("run " THREE_FRAMES " --stop emit@1 -u cfi -u broken:wrong-sp");
    json_t *finding = finding_of(case_of(run, NULL, NULL, "broken:wrong-sp"), NULL, NULL);
    assert_contains(run.outcome.out, string_at(finding, "side_by_side"));
    const char *table = squeezed(string_at(finding, "side_by_side"));
    // S is the same address in the explanation above it.
    assert_contains(squeezed(string_at(finding, "explanation")), " #0 emit+0x0 sp=S-0x8 same\n");
    assert_contains(table, " #0 emit+0x0 sp=S-0x8 same same\n");
    assert_contains(table, " sp=S same parse+");
    assert_contains(table, " verdict exact wrong\n");
}

static void a_fault_in_a_cache_is_wrong_in_its_column_too(void **state)
{
    struct run run = run_truestack("run " THREE_FRAMES " -u broken:stale-row -u cfi");
    json_t *finding = finding_of(case_of(run, NULL, NULL, "broken:stale-row"), NULL, NULL);
    assert_contains(squeezed(string_at(finding, "side_by_side")),
                    formatted(" verdict %s exact\n", string_at(finding, "verdict")));
}

static void show_walks_the_stops_of_a_replay_with_one_unwinder(void **state)
{
    struct run run = run_truestack("run " THREE_FRAMES " -u broken:stale-row");
    json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), NULL, NULL);
    const char *options = strstr(string_at(finding, "replay"), " run ") + strlen(" run ");
    assert_string_equal(
        run_shell(TRUESTACK " show %s | grep -o '^broken:stale-row: [a-z_]*'", options).out,
        formatted("broken:stale-row: exact\nbroken:stale-row: %s\n",
                  string_at(finding, "verdict")));
}

static void show_only_gives_a_stop_the_verdict_that_it_had_in_the_run(void **state)
{
    struct run run = run_truestack("run " THREE_FRAMES " -u broken:stale-row");
    json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), NULL, NULL);
    const char *stop = strrchr(string_at(finding, "replay"), ' ');
    const char *show = TRUESTACK " show " THREE_FRAMES " -u broken:stale-row";
    assert_contains(run_shell("%s --stop %s", show, stop).out, "stale-row: exact");
    struct outcome shown = run_shell("%s --only %s", show, stop);
    assert_contains(shown.out, formatted("stale-row: %s", string_at(finding, "verdict")));
    assert_lacks(shown.out, "stale-row: exact");
    assert_contains(run_shell("%s --only main+0x0@2", show).err, "no stop is called 'main+0x0@2'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(show_has_a_column_for_each_unwinder),
        cmocka_unit_test(run_shows_what_the_others_answer_at_a_finding),
        cmocka_unit_test(a_fault_in_a_cache_is_wrong_in_its_column_too),
        cmocka_unit_test(show_walks_the_stops_of_a_replay_with_one_unwinder),
        cmocka_unit_test(show_only_gives_a_stop_the_verdict_that_it_had_in_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
