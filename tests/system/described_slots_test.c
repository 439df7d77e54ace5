/* Unwinders that describe slots, and the formats in which `show` gives an answer. */
#include "helpers/fuzzing.h"
#include "helpers/report.h"

#include <string.h>

#define HOTSPOT "scenarios/hotspot/"

/** What `show` prints from the unwinder's verdict on. */
static const char *answer_of(const char *unwinder, const char *arguments)
{
    struct outcome outcome = run_shell(TRUESTACK " show %s -u %s", arguments, unwinder);
    assert_status(outcome, 0);
    const char *answer = strstr(outcome.out, formatted("\n%s: ", unwinder));
    assert_non_null(answer);
    return answer;
}

static void the_reference_describes_every_slot_where_it_is(void **state)
{
    struct run run =
        run_truestack("run " HOTSPOT "interpreted.yaml " HOTSPOT "ricochet.yaml " HOTSPOT
                      "extended-caller.yaml " HOTSPOT "windows-tail-call.yaml -u hotspot:slots");
    assert_status(run.outcome, 0);
    json_t *result = case_of(run, "ricochet.yaml", "sparcv9", NULL);
    assert_int_equal(verdict_count(result, "exact"), number_at(result, "stops"));
    assert_contains(string_at(result, "reports"), "slots");
}

static void each_defect_is_caught_and_names_the_slot(void **state)
{
    static const struct {
        const char *defect;
        const char *scenario;
        const char *arch;
        const char *diagnosis;
        const char *explanation;
    } defects[] = {
        {"locals-upward", "interpreted", "aarch64", "wrong slot", "It put 'local 1' of #"},
        {"no-bcp", "interpreted", "x86_64", "slot missing", "describe 'interpreter_frame_bcp'"},
        {"invents-operand", "interpreted", "x86_64", "wrong slot", "has no such slot"},
        {"no-bias", "compiled", "sparcv9", "wrong slot", "'register save area word 0'"},
        {"ricochet-registers", "ricochet", "sparcv9", "wrong slot", "'saved_target reg'"},
    };
    for (size_t i = 0; i < COUNT_OF(defects); i++) {
        struct run run = run_truestack("run " HOTSPOT "%s.yaml --arch %s -u broken:slots-%s",
                                       defects[i].scenario, defects[i].arch, defects[i].defect);
        json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), NULL, defects[i].diagnosis);
        assert_string_equal(string_at(finding, "verdict"), "wrong");
        assert_contains(string_at(finding, "explanation"), defects[i].explanation);
    }
}

static void a_command_describes_slots_too(void **state)
{
    const char *path = scratch_write(
        "slots.sh",
        "read -r _; echo unwinder 1 name=fixed 'runtimes=hotspot,maxine' reports=slots\n"
        "while read -r verb rest; do case $verb in\n"
        "    walk) for field in $rest; do case $field in pc=*) echo report $field; esac; done\n"
        "          echo report_slot address=8 label=local%200; echo give_up;;\n"
        "    ok) ;; *) echo ok;;\n"
        "esac; done\n");
    assert_contains(run_shell(TRUESTACK " run " HOTSPOT "interpreted.yaml --arch x86_64 "
                                        "--stop run.body@1 -u 'exec:sh %s'",
                              path)
                        .out,
                    "It put 'local 0' of #0 at 0x8; that is at S");
    assert_contains(run_shell(TRUESTACK " run scenarios/maxine/baseline.yaml --arch x86_64 -v "
                                        "-u 'exec:sh %s'",
                              path)
                        .out,
                    "it describes slots, whose truth is not known here");
}

static void the_fuzzer_finds_a_defect_and_none_in_the_reference(void **state)
{
    assert_status(run_fuzz("-u hotspot:slots --seed 1 --runs 40 -j 1").outcome, 0);
    assert_short_and_replayable(run_fuzz("-u broken:slots-ricochet-registers --seed 1 --runs 500 "
                                         "--max-findings 1 -j 1"),
                                "broken:slots-ricochet-registers");
}

static void the_slots_format_puts_labels_where_the_walker_does(void **state)
{
    const char *stop = HOTSPOT "ricochet.yaml --stop ricochet_blob --max-stops 1 --format slots";
    const char *right = answer_of("hotspot:slots", stop);
    const char *wrong = answer_of("broken:slots-ricochet-registers", stop);
    assert_true(strstr(right, " saved_args_layout reg for #1") <
                strstr(right, " saved_target reg for #1"));
    assert_true(strstr(wrong, " saved_target reg for #1") <
                strstr(wrong, " saved_args_layout reg for #1"));
    assert_contains(answer_of("cfi", "scenarios/basics/three-frames.yaml --arch x86_64 "
                                     "--stop main@1 --format slots"),
                    " #1 <_start>\n");
}

static void the_inspector_format_ends_where_the_walker_does(void **state)
{
    const char *stop =
        "scenarios/maxine/adapters.yaml --arch x86_64 --stop leaf+8 --format inspector";
    const char *answer = answer_of("maxine:limit=3", stop);
    assert_contains(answer, "\n#2 baseline cold\n");
    assert_contains(answer, "\n#3 <truncated: omitted 5 frames>\n");
    const char *truth = run_shell(TRUESTACK " show %s | sed '/^#[0-9]* native$/,$d'", stop).out;
    assert_contains(answer_of("maxine", stop), truth);
}

static void the_xml_format_has_the_walkers_methods_and_locals(void **state)
{
    const char *path = scratch_write(
        "xml.yaml",
        "arch: x86_64\n"
        "functions:\n"
        "  run:  {frame: azul.interpreted, locals: [{name: count, value: 7}], calls: hot}\n"
        "  hot:  {frame: azul.c2, inlined: peek, locals: [{name: it, type: reference}], calls: "
        "leaf}\n"
        "  leaf: {}\n");
    const char *stop = formatted("%s --stop leaf@1 --format xml", path);
    assert_string_equal(strchr(answer_of("azul", stop) + 1, '\n') + 1,
                        run_shell(TRUESTACK " show %s", stop).out);
    assert_lacks(strstr(answer_of("azul:limit=2", stop), "<stack_trace>"), "<name>count</name>");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_describes_every_slot_where_it_is),
        cmocka_unit_test(each_defect_is_caught_and_names_the_slot),
        cmocka_unit_test(a_command_describes_slots_too),
        cmocka_unit_test(the_fuzzer_finds_a_defect_and_none_in_the_reference),
        cmocka_unit_test(the_slots_format_puts_labels_where_the_walker_does),
        cmocka_unit_test(the_inspector_format_ends_where_the_walker_does),
        cmocka_unit_test(the_xml_format_has_the_walkers_methods_and_locals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
