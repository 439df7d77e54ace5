/* The truth, `win64` and Wine's StackWalk64, at every instruction. */
#include "helpers/fuzzing.h"
#include "helpers/report.h"

#include <stdbool.h>
#include <string.h>

#define PROGRAMS CORPUS_DIR "/windows/"

static size_t case_count(struct run run)
{
    return json_array_size(json_object_get(run.json, "cases"));
}

static json_t *case_at(struct run run, size_t index)
{
    return json_array_get(json_object_get(run.json, "cases"), index);
}

static void wine_is_exact_on_the_scenarios_but_for_its_known_faults(void **state)
{
    struct run run = run_truestack("run scenarios/win64 scenarios/bugs/frame-register-undone.yaml "
                                   "scenarios/bugs/noreturn-past-entry.yaml -u dbghelp");
    assert_status(run.outcome, 0);
    size_t passes = 0;
    for (size_t i = 0; i < case_count(run); i++)
        passes += strcmp(string_at(case_at(run, i), "status"), "pass") == 0;
    assert_true(passes >= 17);
    json_t *jump =
        finding_of(case_of(run, "tail-jumps.yaml", NULL, NULL), "direct", "stopped early");
    assert_string_equal(string_at(jump, "blame"), "unwinder");
}

/** Whether the instruction after the finding's last pc, or that one itself, is a jump. */
static bool ends_at_a_jump(json_t *report_case, json_t *finding)
{
    const char *code =
        run_shell(TRUESTACK " show %s --format code --stop %s+%lld | grep -A1 -e '->'",
                  string_at(report_case, "scenario"), string_at(finding, "function"),
                  number_at(finding, "last_offset"))
            .out;
    return strstr(code, "  jmp ");
}

static void on_real_programs_only_tail_jumps_and_mingws_probe_go_wrong(void **state)
{
    size_t jumps = 0;
    size_t probes = 0;
    size_t cases = 0;
    static const char *const builds[] = {"clang-O0", "clang-O2", "clang-Os",
                                         "mingw-O0", "mingw-O2", "mingw-Os"};
    for (size_t build = 0; build < COUNT_OF(builds); build++) {
        struct run run = run_truestack("run " PROGRAMS "*-%s.exe -u win64 -u dbghelp --expect full",
                                       builds[build]);
        for (size_t i = 0; i < case_count(run); i++, cases++) {
            json_t *report_case = case_at(run, i);
            json_t *findings = json_object_get(report_case, "findings");
            assert_string_equal(string_at(report_case, "status"),
                                json_array_size(findings) ? "fail" : "pass");
            for (size_t k = 0; k < json_array_size(findings); k++) {
                json_t *finding = json_array_get(findings, k);
                if (strcmp(string_at(finding, "function"), "___chkstk_ms") == 0) {
                    assert_string_equal(string_at(finding, "blame"), "missing");
                    probes++;
                    continue;
                }
                if (!ends_at_a_jump(report_case, finding))
                    fail_test("a new fault:\n%s", json_dumps(report_case, JSON_INDENT(1)));
                assert_string_equal(string_at(report_case, "unwinder"), "dbghelp");
                assert_string_equal(string_at(finding, "blame"), "unwinder");
                jumps++;
            }
        }
    }
    assert_int_equal(cases, 2 * 48);
    assert_true(jumps > 0 && probes > 0);
}

static void no_process_or_file_is_left_even_if_truestack_is_killed(void **state)
{
    // Wine's processes have their working folders in the prefix.
    const char *folder = scratch_path("temporary");
    const char *traces =
        formatted("{ ls %s; ls -l /proc/[0-9]*/cwd 2>/dev/null | grep %s; }", folder, folder);
    assert_status(run_shell("mkdir %s && TMPDIR=%s " TRUESTACK
                            " run scenarios/win64/pushes.yaml -u dbghelp",
                            folder, folder),
                  0);
    assert_string_equal(run_shell("%s", traces).out, "");

    const char *long_run =
        scratch_write("long.yaml", "functions: {main: {frame: win64, recurse: 900}}");
    assert_status(run_shell("TMPDIR=%s " TRUESTACK " run %s -u dbghelp & "
                            "until %s | grep -q drive_c; do sleep 0.1; done; kill -9 $!; "
                            "while %s | grep -q .; do sleep 0.1; done",
                            folder, long_run, traces, traces),
                  0);
}

static void the_fuzzer_finds_wines_trouble_with_tail_jumps(void **state)
{
    struct fuzzing fuzzing = run_fuzz("-u dbghelp --mode intact --runs 40 --max-findings 1 -j 1 "
                                      "--without anonymous,probes,body_unwind_info,dialect");
    assert_short_and_replayable(fuzzing, "dbghelp");
    assert_contains(run_shell("cat %s/*.yaml", fuzzing.folder).out, "tail_call");
}

static void the_fuzzer_finds_nothing_in_the_reference_in_any_mode(void **state)
{
    assert_status(run_fuzz("-u win64 --runs 15000 --seed 6").outcome, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wine_is_exact_on_the_scenarios_but_for_its_known_faults),
        cmocka_unit_test(on_real_programs_only_tail_jumps_and_mingws_probe_go_wrong),
        cmocka_unit_test(no_process_or_file_is_left_even_if_truestack_is_killed),
        cmocka_unit_test(the_fuzzer_finds_wines_trouble_with_tail_jumps),
        cmocka_unit_test(the_fuzzer_finds_nothing_in_the_reference_in_any_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
