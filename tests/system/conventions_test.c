/* The judge goes by what a plug-in declares and nothing else, and outlives one that misbehaves. */
#include "helpers/guest.h"
#include "helpers/report.h"

#define SCENARIO "scenarios/basics/three-frames.yaml"

static const char *variant;

static const char *build_variant(const char *flags)
{
    return build_plugin(formatted("%s -DREFERENCE='\"%s\"' tests/programs/variant_plugin.c", flags,
                                  BUILD_DIR "/unwinders/cfi.so"));
}

static int build_plain_variant(void **state)
{
    variant = build_variant("");
    return 0;
}

/** `words` are the plug-in's options, and may be followed by those of `run`. */
static struct run run_variant(const char *words, int status)
{
    struct run run = run_truestack("run " SCENARIO " -u %s:%s", variant, words);
    assert_status(run.outcome, status);
    return run;
}

static void assert_verdict_everywhere(struct run run, const char *verdict)
{
    for (const char *const *arch = every_arch; *arch; arch++)
        assert_true(verdict_count(case_of(run, NULL, *arch, NULL), verdict) > 0);
}

static void a_pc_convention_passes_only_if_declared_and_followed(void **state)
{
    run_variant("says-call-site,does-call-site", 0);
    assert_verdict_everywhere(run_variant("says-call-site", 1), "wrong");
    assert_verdict_everywhere(run_variant("does-call-site", 1), "wrong");
    run_variant("says-minus-1,does-minus-1", 0);
    assert_verdict_everywhere(run_variant("says-minus-1", 1), "wrong");
    assert_verdict_everywhere(run_variant("says-call-site,does-minus-1", 1), "wrong");
}

static void an_unbiased_sp_passes_only_if_declared_and_followed(void **state)
{
    run_variant("says-unbiased,does-unbiased", 0);
    finding_of(case_of(run_variant("does-unbiased", 1), NULL, "sparcv9", NULL), NULL,
               "stack bias missing");
    assert_true(verdict_count(case_of(run_variant("says-unbiased", 1), NULL, "sparcv9", NULL),
                              "wrong") > 0);
}

static void leaving_out_sp_is_wrong_only_if_it_was_declared(void **state)
{
    run_variant("says-no-sp,does-no-sp", 0);
    assert_verdict_everywhere(run_variant("does-no-sp", 1), "wrong");
}

static void a_wrong_frame_marked_as_a_guess_is_giving_up(void **state)
{
    run_variant("guesses", 0);
    assert_verdict_everywhere(run_variant("guesses,errs", 1), "gave_up");
    run_variant("guesses,errs --expect honest", 0);
    assert_verdict_everywhere(run_variant("errs --expect honest", 1), "wrong");
    run_variant("errs --expect safe", 0);
}

static void doing_nothing_is_safe_but_not_honest(void **state)
{
    run_variant("idle --expect safe", 0);
    struct run run = run_variant("idle --expect honest", 1);
    assert_contains(run.outcome.out, "not at every stop");
    json_t *result = case_of(run, NULL, NULL, NULL);
    assert_int_equal(number_at(result, "recovered_frames"), number_at(result, "stops"));
    assert_true(number_at(result, "true_frames") > number_at(result, "stops"));
}

static void a_failed_read_is_a_crash_only_if_reads_are_unchecked(void **state)
{
    run_variant("reads-null", 0);
    run_variant("says-unchecked", 0);
    assert_verdict_everywhere(run_variant("says-unchecked,reads-null --expect safe", 1), "crash");
}

static void what_a_plug_in_leaves_out_is_counted(void **state)
{
    struct run run =
        run_truestack("run scenarios/shapes/every-shape.yaml -u %s:says-without", variant);
    assert_status(run.outcome, 0);
    assert_true(number_at(case_of(run, NULL, NULL, NULL), "left_out") > 0);
}

static void a_plug_in_built_with_asan_runs_and_its_overflow_is_a_crash(void **state)
{
    const char *plugin = build_variant("-g -fsanitize=address");
    assert_status(run_truestack("run " SCENARIO " -u %s", plugin).outcome, 0);
    struct run run =
        run_truestack("run " SCENARIO " --arch x86_64 --stop main --max-stops 2 -u %s:overflows "
                      "-u cfi",
                      plugin);
    assert_status(run.outcome, 1);
    assert_int_equal(verdict_count(case_of(run, NULL, NULL, NULL), "crash"), 2);
    assert_int_equal(verdict_count(case_of(run, NULL, NULL, "cfi"), "exact"), 2);
    struct outcome shown = run_shell(
        TRUESTACK " show " SCENARIO " --arch x86_64 --stop main@1 -u %s:overflows", plugin);
    assert_contains(shown.err, "heap-buffer-overflow");
}

static void assert_unusable(const char *unwinder, const char *cause)
{
    struct outcome outcome = run_shell(TRUESTACK " run " SCENARIO " -u %s", unwinder);
    assert_status(outcome, 2);
    assert_contains(outcome.err, cause);
}

static void what_is_no_plug_in_is_refused(void **state)
{
    assert_unusable(scratch_path("absent.so"), "no plug-in at");
    assert_unusable(scratch_write("text.so", "no library"), "cannot load");
    assert_unusable(build_plugin(scratch_write("empty.c", "int other;\n")), "truestack_describe");
    assert_unusable(formatted("%s:says-next-version", variant), "version");
    assert_unusable("libdv", "did you mean 'libdw'");
}

static void a_plug_in_that_cannot_start_is_refused(void **state)
{
    assert_unusable(build_variant("-DABORT_ON_LOAD"), "SIGABRT");
    assert_unusable(formatted("%s:aborts-in-describe", variant), "SIGABRT");
    assert_unusable(formatted("%s:cannot-open", variant), "no licence");
}

static void a_crash_in_open_or_close_never_passes(void **state)
{
    assert_contains(run_variant("aborts-in-open", 2).outcome.err, "SIGABRT in open()");
    assert_contains(run_variant("aborts-in-close", 2).outcome.err, "close");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pc_convention_passes_only_if_declared_and_followed),
        cmocka_unit_test(an_unbiased_sp_passes_only_if_declared_and_followed),
        cmocka_unit_test(leaving_out_sp_is_wrong_only_if_it_was_declared),
        cmocka_unit_test(a_wrong_frame_marked_as_a_guess_is_giving_up),
        cmocka_unit_test(doing_nothing_is_safe_but_not_honest),
        cmocka_unit_test(a_failed_read_is_a_crash_only_if_reads_are_unchecked),
        cmocka_unit_test(what_a_plug_in_leaves_out_is_counted),
        cmocka_unit_test(a_plug_in_built_with_asan_runs_and_its_overflow_is_a_crash),
        cmocka_unit_test(what_is_no_plug_in_is_refused),
        cmocka_unit_test(a_plug_in_that_cannot_start_is_refused),
        cmocka_unit_test(a_crash_in_open_or_close_never_passes),
    };
    return cmocka_run_group_tests(tests, build_plain_variant, NULL);
}
