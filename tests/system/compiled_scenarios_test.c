/* The bundled scenarios that the build compiles, from corpus/bundled. */
#include "helpers/guest.h"
#include "helpers/report.h"

#define COMPILED BUILD_DIR "/bundled-scenarios/compiled/"

static void every_toolchain_is_run_and_its_faults_fail_no_sound_unwinder(void **state)
{
    struct run run = run_truestack("run truestack::compiled -u cfi -u libgcc");
    assert_status(run.outcome, 0);
    assert_lacks(run.outcome.out, "unsupported");
    for (const char *const *arch = every_arch; *arch; arch++) {
        json_t *gcc = case_of(run, formatted("/frames-%s-gcc.yaml", *arch), *arch, "cfi");
        json_t *clang = case_of(run, formatted("/frames-%s-clang.yaml", *arch), *arch, "cfi");
        assert_true(verdict_count(gcc, "exact") > 300 && verdict_count(clang, "exact") > 300);
    }
    json_t *misled = case_of(run, "/frames-x86_64-gcc.yaml", NULL, "libgcc");
    assert_string_equal(string_at(finding_of(misled, NULL, "wild read"), "blame"), "metadata");
}

static void an_unwinders_own_faults_fail_there(void **state)
{
    static const char *const defects[] = {"swaps-registers", "one-frame", "segfault", "stale-row"};
    for (size_t i = 0; i < COUNT_OF(defects); i++)
        assert_status(run_shell(TRUESTACK " run truestack::compiled/frames-x86_64-gcc.yaml "
                                          "--max-stops 100 -u broken:%s",
                                defects[i]),
                      1);
}

static void the_programs_have_the_shapes_that_they_are_for(void **state)
{
    static const char *const signs[] = {"DW_CFA_restore_state", "DW_CFA_def_cfa_expression",
                                        "\"zPLR\"", ".gcc_except_table", "with_cold_part.cold"};
    const char *dump = run_shell("readelf -WSs -wf " COMPILED "frames-x86_64-gcc").out;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        assert_contains(dump, signs[i]);
    dump =
        run_shell("readelf -WS " COMPILED "debug-frame-*-gcc " COMPILED "debug-frame-*-clang").out;
    assert_contains(dump, ".debug_frame");
    assert_lacks(dump, ".eh_frame");
}

static void a_baseline_knows_them_by_their_names_in_the_suite(void **state)
{
    const char *path = scratch_path("known.yaml");
    assert_status(run_shell(TRUESTACK " run " COMPILED "debug-frame-riscv64-gcc.yaml -u "
                                      "broken:wrong-sp --baseline %s --update-baseline",
                            path),
                  0);
    assert_contains(read_whole_file(path, NULL),
                    "{scenario: 'truestack::compiled/debug-frame-riscv64-gcc.yaml'");
}

static void a_compiler_that_was_absent_or_failed_is_named_and_fails_nothing(void **state)
{
    static const char *const cases[][2] = {{"GCC-NOTFOUND", "there was no some-gcc"},
                                           {"/bin/false", "some-gcc failed"}};
    const char *suite = scratch_path("suite");
    assert_status(
        run_shell("mkdir %s && cp scenarios/.truestack-suite scenarios/basics/one-*.yaml " COMPILED
                  "frames-riscv64-gcc* %s",
                  suite, suite),
        0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_status(
            run_shell("cmake -DCOMMAND=%s -DOUTPUT=%s/frames-riscv64-gcc -DNEEDS=some-gcc "
                      "-P corpus/bundled/compile.cmake",
                      cases[i][0], suite),
            0);
        struct outcome outcome = run_shell(TRUESTACK " run %s", suite);
        assert_status(outcome, 0);
        assert_contains(outcome.out, "NOT RUN");
        assert_contains(outcome.out, cases[i][1]);
    }
    assert_lacks(run_shell(TRUESTACK " run %s --arch x86_64", suite).out, "NOT RUN");
    assert_status(run_shell(TRUESTACK " run %s/frames-riscv64-gcc.yaml", suite), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_toolchain_is_run_and_its_faults_fail_no_sound_unwinder),
        cmocka_unit_test(an_unwinders_own_faults_fail_there),
        cmocka_unit_test(the_programs_have_the_shapes_that_they_are_for),
        cmocka_unit_test(a_baseline_knows_them_by_their_names_in_the_suite),
        cmocka_unit_test(a_compiler_that_was_absent_or_failed_is_named_and_fails_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
