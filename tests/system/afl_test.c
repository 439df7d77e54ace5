/* `truestack fuzz --afl`, with the real afl-fuzz. */
#include "helpers/afl.h"
#include "helpers/report.h"

#define FUZZ TRUESTACK " fuzz --afl "
#define QUICKLY "--arch x86_64 --mode stacks -j 1"

static void it_says_what_to_install_when_afl_is_absent(void **state)
{
    struct outcome outcome =
        run_shell("PATH=/nowhere " FUZZ "-u cfi --out %s", scratch_path("absent"));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "install afl++");
}

static void it_refuses_a_plug_in_that_is_not_instrumented(void **state)
{
    struct outcome outcome =
        run_shell(FUZZ "-u %s " QUICKLY " --out %s", build_hidden_defect("plain.so", "cc"),
                  scratch_path("plain"));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "is not instrumented");
}

static void a_run_on_two_cores_resumes_and_leaves_no_process(void **state)
{
    const char *out = scratch_path("resumed");
    const char *arguments = "-u cfi --arch aarch64 --mode stacks -j 2";
    assert_status(run_shell(FUZZ "%s --runs 20000 --out %s", arguments, out), 0);
    assert_nothing_runs_in(out);
    double runs = afl_statistic(out, 0, "execs_done");
    double inputs = afl_statistic(out, 0, "corpus_count");
    assert_true(afl_statistic(out, 1, "edges_found") > 100);

    assert_status(run_shell(FUZZ "%s --runs 20000 --out %s", arguments, out), 0);
    assert_nothing_runs_in(out);
    assert_true(afl_statistic(out, 0, "execs_done") > runs);
    assert_true(afl_statistic(out, 0, "corpus_count") >= inputs);
}

static void killing_it_outright_leaves_no_process(void **state)
{
    const char *out = scratch_path("killed");
    struct outcome outcome =
        run_shell(FUZZ "-u cfi " QUICKLY " --out %s & "
                       "until [ -s %s/afl/job0/fuzzer_stats ] || ! kill -0 $!; do sleep 0.1; done; "
                       "kill -KILL $!",
                  out, out);
    assert_status(outcome, 0);
    assert_nothing_runs_in(out);
}

static void a_wrong_answer_under_damage_becomes_a_scenario_with_one_stop(void **state)
{
    const char *out = scratch_path("damaged");
    assert_status(fuzz_until("-u fp --arch x86_64 --mode stacks -j 1", out, "*.yaml"), 1);
    assert_status(run_truestack("run %s -u cfi", out).outcome, 0);
    json_t *replayed = case_of(run_truestack("run %s -u fp", out), NULL, "x86_64", NULL);
    assert_string_equal(string_at(replayed, "status"), "fail");
    assert_int_equal(number_at(replayed, "stops"), 1);
}

static void an_overflow_in_a_plug_in_built_with_sanitizers_is_found(void **state)
{
    const char *plugin =
        build_hidden_defect("asan.so", "AFL_USE_ASAN=1 AFL_USE_UBSAN=1 afl-clang-fast");
    const char *out = scratch_path("overflow");
    assert_status(fuzz_until(formatted("-u %s:overflows " QUICKLY, plugin), out, "*.yaml"), 1);
    assert_true(afl_statistic(out, 0, "saved_crashes") > 0);
    struct run run = run_truestack("run %s -u %s:overflows", out, plugin);
    assert_true(verdict_count(case_of(run, NULL, NULL, NULL), "crash") > 0);
    assert_status(run_truestack("run %s -u %s", out, plugin).outcome, 0);
}

static void a_run_in_which_no_caller_is_found_is_an_error(void **state)
{
    const char *plugin = scratch_path("pretender.so");
    assert_status(run_shell("afl-clang-fast -shared -fPIC -I include -o %s "
                            "-DREFERENCE='\"" BUILD_DIR
                            "/unwinders/cfi.so\"' tests/programs/pretending_plugin.c",
                            plugin),
                  0);
    struct outcome outcome = run_shell(FUZZ "-u %s:hides-all " QUICKLY " --runs 200 --out %s",
                                       plugin, scratch_path("idle"));
    assert_status(outcome, 2);
    assert_contains(outcome.err, "found no caller");
}

static void an_unwinder_that_survives_no_seed_is_a_finding_and_no_error(void **state)
{
    struct outcome outcome = run_shell(
        FUZZ "-u broken:segfault-always " QUICKLY " --time 2 --out %s", scratch_path("always"));
    assert_status(outcome, 1);
    assert_contains(outcome.out, "(crash;");
}

static void the_end_of_the_time_waits_for_no_seed(void **state)
{
    struct outcome outcome =
        run_shell(FUZZ "-u broken:sleep-always " QUICKLY " --timeout 3000 --time 1 --out %s",
                  scratch_path("asleep"));
    assert_status(outcome, 2);
    assert_contains(outcome.out, ": 0 findings");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_says_what_to_install_when_afl_is_absent),
        cmocka_unit_test(it_refuses_a_plug_in_that_is_not_instrumented),
        cmocka_unit_test(a_run_on_two_cores_resumes_and_leaves_no_process),
        cmocka_unit_test(killing_it_outright_leaves_no_process),
        cmocka_unit_test(a_wrong_answer_under_damage_becomes_a_scenario_with_one_stop),
        cmocka_unit_test(an_overflow_in_a_plug_in_built_with_sanitizers_is_found),
        cmocka_unit_test(a_run_in_which_no_caller_is_found_is_an_error),
        cmocka_unit_test(an_unwinder_that_survives_no_seed_is_a_finding_and_no_error),
        cmocka_unit_test(the_end_of_the_time_waits_for_no_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
