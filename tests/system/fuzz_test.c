#include "helpers/fuzzing.h"

static const char *contents_of(struct fuzzing fuzzing)
{
    return run_shell("cd '%s' && tail -v -n +1 *", fuzzing.folder).out;
}

static void the_reference_has_no_finding_in_any_mode(void **state)
{
    struct fuzzing fuzzing = run_fuzz("-u cfi --seed 7 --runs 900");
    assert_status(fuzzing.outcome, 0);
    assert_contains(fuzzing.outcome.out, "900 programs");
}

static void libunwinds_cache_fault_is_found_unaided(void **state)
{
    struct fuzzing fuzzing =
        run_fuzz("-u libunwind:cached --mode intact --without no_unwind_info "
                 "--without anonymous --without rare_dialect --without plt "
                 "--without saved_sp --without sp_value --without bytes --runs 250");
    assert_contains(fuzzing.outcome.out, ": 1 finding\n");
    assert_short_and_replayable(fuzzing, "libunwind:cached");
    assert_contains(contents_of(fuzzing), "noreturn_call");
    assert_status(run_shell("'" TRUESTACK "' run '%s' -u libunwind", fuzzing.folder), 0);
}

static void an_unmarked_guess_is_found_and_its_file_passes_once_the_walker_stops(void **state)
{
    struct fuzzing fuzzing =
        run_fuzz("-u broken:invents-caller --arch x86_64 --mode intact --runs 60");
    assert_short_and_replayable(fuzzing, "broken:invents-caller");
    assert_contains(fuzzing.outcome.out,
                    "frame invented (wrong; blame: the program's lack of tables)");
    assert_status(run_shell("'" TRUESTACK "' run '%s' -u cfi", fuzzing.folder), 0);
}

static void one_fault_leaves_one_file_whatever_the_jobs(void **state)
{
    struct fuzzing one =
        run_fuzz("-u broken:pc-off-by-one --arch x86_64 --mode intact --runs 10 -j 1");
    struct fuzzing two =
        run_fuzz("-u broken:pc-off-by-one --arch x86_64 --mode intact --runs 10 -j 2");
    assert_short_and_replayable(one, "broken:pc-off-by-one");
    assert_contains(one.outcome.out, ": 1 finding\n");
    assert_string_equal(contents_of(one), contents_of(two));
}

static void a_crash_is_reduced_like_any_finding(void **state)
{
    struct fuzzing fuzzing =
        run_fuzz("-u broken:segfault --arch aarch64 --runs 100 --max-findings 1");
    assert_short_and_replayable(fuzzing, "broken:segfault");
    assert_contains(fuzzing.outcome.out, "died");
}

static void a_lost_register_is_found_in_a_walker_that_declares_that_it_loses_none(void **state)
{
    const char *options = "-u broken:loses-registers --arch x86_64 --runs 8 --max-findings 1";
    assert_short_and_replayable(run_fuzz("%s", options), "broken:loses-registers");
    assert_status(run_fuzz("%s --expect exact", options).outcome, 0);
}

static void another_walker_may_lose_registers_unless_full_is_expected(void **state)
{
    const char *options = "-u hotspot --arch x86_64 --mode intact --runs 40 --max-findings 1";
    assert_status(run_fuzz("%s", options).outcome, 0);
    assert_contains(run_fuzz("%s --expect full", options).outcome.out, "register lost");
}

static void an_interrupted_run_keeps_its_findings(void **state)
{
    struct fuzzing fuzzing = {.folder = scratch_path("interrupted")};
    fuzzing.outcome =
        run_shell("'" TRUESTACK "' fuzz -u broken:wrong-sp --arch x86_64 --mode intact -j 1 "
                  "--time 100 --out '%s' & "
                  "until ls '%s'/*.yaml; do sleep 0.1; done; kill -INT $!; wait $!",
                  fuzzing.folder, fuzzing.folder);
    assert_short_and_replayable(fuzzing, "broken:wrong-sp");
    assert_contains(fuzzing.outcome.out, "replay: ");
}

/** No walk ends within the time limit, so only killing it ends the run. */
static void the_end_of_the_time_waits_for_no_walk_and_is_no_hang(void **state)
{
    struct fuzzing fuzzing = run_fuzz("-u broken:sleep-always --timeout 3000 --time 1");
    assert_status(fuzzing.outcome, 2);
    assert_contains(fuzzing.outcome.out, ": 0 findings");
}

/** Its first wrong answer is its last, since it then tells the fuzzer to end, and stalls. */
static struct fuzzing fuzz_until_stalled(const char *name, const char *options)
{
    struct fuzzing fuzzing = {.folder = scratch_path(name)};
    fuzzing.outcome =
        run_shell("FUZZER=$$ ENDED='%s.ended' exec '" TRUESTACK
                  "' fuzz -u 'exec:sh tests/programs/wrong_then_stalled.sh' "
                  "--arch x86_64 --mode intact -j 1 --timeout 3000 --runs 100 %s --out '%s'",
                  fuzzing.folder, options, fuzzing.folder);
    return fuzzing;
}

static void a_failure_in_the_program_that_is_cut_off_is_kept_unreduced(void **state)
{
    struct fuzzing fuzzing = fuzz_until_stalled("stalled", "");
    assert_status(fuzzing.outcome, 1);
    assert_contains(fuzzing.outcome.out, "/unreduced-pc-off-by-");
    assert_status(run_shell("'" TRUESTACK "' run '%s' -u broken:pc-off-by-one", fuzzing.folder), 1);
}

static void an_unreduced_failure_whose_symptom_is_in_the_baseline_is_only_counted(void **state)
{
    const char *baseline = scratch_path("baseline.yaml");
    assert_status(
        run_shell("echo \"{format: 1, known: [{scenario: 'fuzz::', arch: x86_64, unwinder: stalls, "
                  "in: 'pc off by 1, unwinder: alloca', diagnosis: pc off by 1}]}\" >'%s'",
                  baseline),
        0);
    struct fuzzing fuzzing = fuzz_until_stalled("known", formatted("--baseline '%s'", baseline));
    assert_int_not_equal(fuzzing.outcome.status, 1);
    // How many programs it has begun by then depends on the scheduler.
    assert_contains(fuzzing.outcome.out, " that may have an old cause: use --runs ");
}

static void a_run_that_could_try_nothing_is_refused(void **state)
{
    assert_status(run_fuzz("-u libunwind --arch sparcv9").outcome, 2);
    assert_status(run_fuzz("-u fp --mode tables").outcome, 2);
    assert_status(run_fuzz("--runs 1").outcome, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_has_no_finding_in_any_mode),
        cmocka_unit_test(libunwinds_cache_fault_is_found_unaided),
        cmocka_unit_test(an_unmarked_guess_is_found_and_its_file_passes_once_the_walker_stops),
        cmocka_unit_test(one_fault_leaves_one_file_whatever_the_jobs),
        cmocka_unit_test(a_crash_is_reduced_like_any_finding),
        cmocka_unit_test(a_lost_register_is_found_in_a_walker_that_declares_that_it_loses_none),
        cmocka_unit_test(another_walker_may_lose_registers_unless_full_is_expected),
        cmocka_unit_test(an_interrupted_run_keeps_its_findings),
        cmocka_unit_test(the_end_of_the_time_waits_for_no_walk_and_is_no_hang),
        cmocka_unit_test(a_failure_in_the_program_that_is_cut_off_is_kept_unreduced),
        cmocka_unit_test(an_unreduced_failure_whose_symptom_is_in_the_baseline_is_only_counted),
        cmocka_unit_test(a_run_that_could_try_nothing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
