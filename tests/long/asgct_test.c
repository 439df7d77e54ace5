/* AsyncGetCallTrace in the system's JVM. ci/manual/jvm_scoreboard.py has the compilers. */
#include "helpers/jvms.h"
#include "helpers/report.h"

#define SUM_ARGUMENTS "-Xint -XX:+UseG1GC -cp . Sum"

enum {
    TIME_LIMIT = 900
};

static json_int_t count_of(json_t *report_case, const char *code, const char *verdict)
{
    return number_at(json_object_get(json_object_get(report_case, "by_code"), code), verdict);
}

static void the_agent_leaves_the_output_alone_and_is_in_every_replay(void **state)
{
    const char *folder = compile_java("Sum");
    const char *output = scratch_path("output");
    const char *report = scratch_path("report.json");
    assert_status(run_shell("cd '%s' && " TRUESTACK " run %s --thread main --stop Sum.square -u fp "
                            "-u asgct --guest-output '%s' --json '%s' -- " SUM_ARGUMENTS,
                            folder, jvm_command(jvms), output, report),
                  1);
    assert_string_equal(read_whole_file(output, NULL), "25\n");
    struct run run = {.json = json_load_file(report, 0, NULL)};
    json_t *asgct = case_of(run, NULL, NULL, "asgct");
    assert_true(count_of(asgct, "interpreted", "exact") > 0);
    assert_int_equal(count_of(asgct, "interpreted", "wrong"), 0);

    json_t *finding = finding_of(case_of(run, NULL, NULL, "fp"), NULL, NULL);
    const char *replay = string_at(finding, "replay");
    assert_contains(replay, " -u fp ");
    assert_contains(replay, " -u asgct ");
    struct outcome replayed = run_shell("cd '%s' && %s", folder, replay);
    assert_contains(replayed.out, string_at(finding, "function"));
    assert_contains(replayed.out, string_at(finding, "diagnosis"));
    json_decref(run.json);
}

static void a_crash_costs_one_stop(void **state)
{
    const char *scenario = formatted("%s/crash.yaml", compile_java("Sum"));
    assert_status(
        run_shell(
            "echo '{program: %s/bin/java, args: [-Xint, -XX:+UseG1GC, -cp, ., Sum], share: ., "
            "thread: main, stop: Sum.square, damage: {cut: 0}}' >'%s'",
            jvms->home, scenario),
        0);
    struct run run = run_truestack("run '%s' -u asgct", scenario);
    json_t *result = case_of(run, NULL, NULL, NULL);
    json_t *finding = finding_of(result, NULL, "wild read");
    assert_contains(string_at(finding, "function"), "Interpreter:");
    assert_true(verdict_count(result, "crash") > 1);
    assert_int_equal(number_at(result, "abandoned"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_agent_leaves_the_output_alone_and_is_in_every_replay),
        cmocka_unit_test(a_crash_costs_one_stop),
    };
    allow_commands(TIME_LIMIT);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
