/* Only a walk that uses up the whole limit of time, twice, is a hang. */
#include "harness/run/job.h"
#include "helpers/guest.h"
#include "helpers/report.h"

#include <stdlib.h>

static const char *plugin;

static int set_up(void **state)
{
    setenv("REFERENCE", BUILD_DIR "/unwinders/cfi.so", 1);
    setenv("MARK", scratch_path("mark"), 1);
    scratch_write("s.yaml", "arch: x86_64\n"
                            "functions:\n"
                            "  main: {calls: leaf}\n"
                            "  leaf: {asm: \"nop; ret\"}\n");
    plugin = build_plugin("tests/programs/tardy_plugin.c");
    return 0;
}

static struct run run_tardy(const char *habit_and_options)
{
    return run_truestack("run %s -u %s:%s", scratch_path("s.yaml"), plugin, habit_and_options);
}

static json_int_t all_stops(void)
{
    return number_at(case_of(run_tardy("prompt"), NULL, NULL, NULL), "stops");
}

static void assert_replay_hangs(json_t *report_case)
{
    struct outcome replay =
        run_shell("%s", string_at(finding_of(report_case, NULL, "runaway"), "replay"));
    assert_status(replay, 1);
    assert_contains(replay.out, "(hang)");
}

static void a_slow_first_walk_is_no_hang_unless_the_timeout_says_so(void **state)
{
    assert_status(run_tardy("slow-start").outcome, 0);
    struct run run = run_tardy("slow-start --timeout 0.05");
    assert_status(run.outcome, 1);
    assert_contains(run.outcome.out, "limit of time (0.05 s; see --timeout)");
    assert_replay_hangs(case_of(run, NULL, NULL, NULL));
}

static void the_page_has_the_timeout_for_its_commands(void **state)
{
    const char *page = scratch_path("page.html");
    assert_status(run_tardy(formatted("prompt --timeout 30.5 --html %s", page)).outcome, 0);
    assert_contains(read_whole_file(page, NULL), " --timeout 30.5\",\"stops\"");
}

static void a_slow_walk_after_a_hang_is_no_hang(void **state)
{
    json_t *result = case_of(run_tardy("slow-after-hang --timeout 1"), NULL, NULL, NULL);
    assert_int_equal(verdict_count(result, "hang"), 1);
    assert_int_equal(verdict_count(result, "exact"), all_stops() - 1);
}

static void a_stall_that_does_not_repeat_is_no_hang_and_no_stop_counts_twice(void **state)
{
    struct run run = run_tardy("stalls-once --timeout 0.1");
    assert_status(run.outcome, 0);
    assert_status(run_shell("test -e %s", scratch_path("mark")), 0);
    assert_int_equal(verdict_count(case_of(run, NULL, NULL, NULL), "exact"), all_stops());
}

static void a_hang_that_needs_earlier_walks_is_found_and_replayed(void **state)
{
    struct run run = run_tardy("third-hangs --timeout 0.05 --max-stops 4");
    json_t *result = case_of(run, NULL, NULL, NULL);
    assert_int_equal(verdict_count(result, "hang"), 1);
    assert_replay_hangs(result);
}

static void an_unwinder_that_hangs_everywhere_is_given_up_on_and_fails(void **state)
{
    struct run run =
        run_truestack("run %s -u broken:sleep-always --timeout 0.05", scratch_path("s.yaml"));
    json_t *result = case_of(run, NULL, NULL, NULL);
    assert_status(run.outcome, 1);
    assert_int_equal(verdict_count(result, "hang"), 2);
    assert_int_equal(number_at(result, "abandoned"), all_stops() - 2);
}

static void once_the_time_for_hangs_is_spent_a_case_fails_with_no_hang_reported(void **state)
{
    struct error error;
    struct unwinder unwinder = {"sleeper", BUILD_DIR "/unwinders/broken.so", "sleep-always",
                                .patience.time_limit = 20000};
    assert_true(unwinder_describe(&unwinder, &error));
    patience_set_retries(&unwinder.patience, 0);
    struct settings settings = {.command = "truestack",
                                .unwinders = {&unwinder, 1, 1},
                                .instruction_limit = 100000,
                                .level = LEVEL_COUNT};
    struct scenario scenario;
    struct tokens tokens;
    struct case_list list = {0};
    _Atomic uint64_t progress = 0;
    assert_true(scenario_read(&scenario, scratch_path("s.yaml"), &error));
    tokens_init(&tokens, 1);
    struct job job = {.settings = &settings,
                      .scenario = &scenario,
                      .arch = scenario.arches[0],
                      .tokens = &tokens,
                      .progress = &progress};
    assert_true(job_run_alone(&job, &list, &error));
    assert_int_equal(list.cases.items->status, STATUS_FAIL);
    assert_int_equal(list.cases.items->finding_count, 0);
    assert_int_equal(list.cases.items->counts.abandoned, all_stops());
    case_list_deinit(&list);
    tokens_deinit(&tokens);
    scenario_deinit(&scenario);
}

static void a_timeout_is_a_positive_number_of_seconds(void **state)
{
    static const char *const values[] = {"0", "-1", "nan", "1s", "1e9", "''", "1.2.3"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        struct outcome outcome = run_shell(TRUESTACK " run truestack:: --timeout %s", values[i]);
        assert_status(outcome, 2);
        assert_contains(outcome.err, "is not a number of seconds");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_first_walk_is_no_hang_unless_the_timeout_says_so),
        cmocka_unit_test(the_page_has_the_timeout_for_its_commands),
        cmocka_unit_test(a_slow_walk_after_a_hang_is_no_hang),
        cmocka_unit_test(a_stall_that_does_not_repeat_is_no_hang_and_no_stop_counts_twice),
        cmocka_unit_test(a_hang_that_needs_earlier_walks_is_found_and_replayed),
        cmocka_unit_test(an_unwinder_that_hangs_everywhere_is_given_up_on_and_fails),
        cmocka_unit_test(once_the_time_for_hangs_is_spent_a_case_fails_with_no_hang_reported),
        cmocka_unit_test(a_timeout_is_a_positive_number_of_seconds),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
