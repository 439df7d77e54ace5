/* Unwinders that give methods and no pcs. */
#include "helpers/fuzzing.h"
#include "helpers/report.h"

#define NATIVE_AND_BACK "scenarios/hotspot/native-and-back.yaml --arch x86_64"
#define INLINED "scenarios/hotspot/inlined.yaml --arch x86_64"
/* The methods of that scenario, as it states them, under the first call of `parse`. */
#define FILL "report_logical method=Main.fill bci=0\\n"
#define PARSE                                                                                      \
    "report_logical method=demo.Lexer.peek bci=7\\n"                                               \
    "report_logical method=demo.Parser.next bci=300\\n"                                            \
    "report_logical method=demo.Parser.parse bci=%d\\n"

/** An unwinder that gives one answer at every stop. Replies to its calls begin with ok. */
static const char *answering(const char *reports, const char *answer)
{
    const char *path = scratch_write(
        "answer.sh", formatted("read -r _; echo unwinder 1 name=fixed runtimes=hotspot reports=%s\n"
                               "while read -r verb rest; do\n"
                               "    case $verb in walk) printf '%s\\n';; ok) ;; *) echo ok;; esac\n"
                               "done\n",
                               reports, answer));
    return formatted("-u 'exec:sh %s'", path);
}

static void the_reference_is_exact_at_every_instruction(void **state)
{
    struct run run = run_truestack("run scenarios/hotspot -u hotspot:methods");
    assert_status(run.outcome, 0);
    json_t *result = case_of(run, "inlined.yaml", "sparcv9", NULL);
    assert_int_equal(verdict_count(result, "exact"), number_at(result, "stops"));
    assert_int_equal(number_at(result, "recovered_logical_frames"),
                     number_at(result, "true_logical_frames"));
    assert_string_equal(string_at(result, "reports"), "methods_alone bci");
}

static void each_defect_is_caught_and_blamed_on_its_frame(void **state)
{
    static const struct {
        const char *defect;
        const char *function;
        const char *diagnosis;
        const char *verdict;
    } defects[] = {
        {"drops-top", "callback", "logical frame missing", "wrong"},
        {"skips-caller", "callback", "caller skipped", "wrong"},
        {"repeats-top", "callback", "frame repeated", "wrong"},
        {"invents-caller", "callback", "logical frame invented", "wrong"},
        {"misnames-caller", "visit", "wrong method", "wrong"},
        {"guesses-caller", "visit", "wrong method", "gave_up"},
        {"next-bci", "run", "wrong bci", "wrong"},
        {"all-interpreted", "callback", "wrong kind", "wrong"},
        {"all-interpreted", "visit", "wrong kind", "wrong"},
        {"stops-at-two", "visit", "stopped early", "cut_short"},
        {"miscounts", "callback", "wrong omitted count", "wrong"},
        {"past-root", "run", "frames past the root", "wrong"},
    };
    for (size_t i = 0; i < COUNT_OF(defects); i++) {
        struct run run = run_truestack(
            "run " NATIVE_AND_BACK " --stop callback@1 -u broken:methods-%s", defects[i].defect);
        json_t *finding =
            finding_of(case_of(run, NULL, NULL, NULL), defects[i].function, defects[i].diagnosis);
        assert_string_equal(string_at(finding, "verdict"), defects[i].verdict);
        assert_string_equal(string_at(finding, "blame"), "unwinder");
    }
}

static void a_bci_is_judged_only_if_it_is_declared(void **state)
{
    static const char command[] = TRUESTACK " run " INLINED " --stop fill.body@1 %s";
    const char *wrong = formatted("report_logical method=Main.fill\\n" PARSE "complete", 13);
    assert_status(run_shell(command, answering("methods_alone", wrong)), 0);
    struct outcome outcome = run_shell(command, answering("methods_alone,bci", wrong));
    assert_contains(outcome.out, "wrong bci (wrong)");
    assert_contains(outcome.out, "wrong bci (gave_up)");
}

static void a_pc_that_it_gives_is_not_judged(void **state)
{
    const char *answer = formatted("report pc=1\\n" FILL "report pc=2\\n" PARSE "complete", 12);
    assert_status(run_shell(TRUESTACK " run " INLINED " --stop fill.body@1 %s",
                            answering("methods_alone", answer)),
                  0);
}

static void a_depth_limit_is_honest(void **state)
{
    static const char *const endings[] = {"give_up too deep", "leave_out 3\\ngive_up"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct run run =
            run_truestack("run " INLINED " --stop fill.body@1 %s",
                          answering("methods_alone", formatted(FILL "%s", endings[i])));
        assert_int_equal(verdict_count(case_of(run, NULL, NULL, NULL), "gave_up"), 1);
    }
}

static void give_ups_are_counted_by_reason_and_survive_merging(void **state)
{
    const char *report = scratch_write("report.json", "");
    const char *unwinder = answering("methods_alone", "give_up error -5 at 0x1f");
    struct outcome outcome = run_shell("rm %s; " TRUESTACK " run " INLINED
                                       " --stop main@1 --stop fill@1 --stop check@1 %s --json %s",
                                       report, unwinder, report);
    assert_contains(outcome.out, "gave up at 2 stops: error -5 at N\n");
    assert_contains(outcome.out, "It gave up: error -5 at 0x1f.");
    assert_contains(run_shell(TRUESTACK " merge %s", report).out,
                    "gave up at 2 stops: error -5 at N\n");
}

static void what_would_go_unjudged_cannot_be_declared(void **state)
{
    static const char command[] = TRUESTACK " run " INLINED " %s 2>&1";
    assert_contains(run_shell(command, answering("methods_alone,sp", "")).out,
                    "may add only the bci");
    assert_contains(run_shell(command, answering("bci", "")).out, "but no logical frames");
}

static void a_baseline_holds_findings_and_what_was_declared(void **state)
{
    const char *path = scratch_write("baseline.yaml", "");
    static const char command[] =
        TRUESTACK " run " INLINED " --stop fill.body@1 --baseline %s %s %s";
    const char *answer = formatted(FILL PARSE "complete", 13);
    const char *unwinder = answering("methods_alone,bci", answer);
    assert_status(run_shell(command, path, unwinder, "--update-baseline"), 0);
    assert_contains(read_whole_file(path, NULL), "wrong bci");
    assert_status(run_shell(command, path, unwinder, ""), 0);
    assert_contains(run_shell(command, path, answering("methods_alone", answer), "").out,
                    "no longer reports [bci]");
}

static void show_puts_each_method_beside_its_true_frame(void **state)
{
    struct outcome outcome = run_shell(TRUESTACK " show " NATIVE_AND_BACK " --stop callback@1 "
                                                 "-u hotspot:methods -u hotspot | tr -s ' '");
    assert_contains(outcome.out, "\n Main.run @ 30 (interpreted) Main.run @ 30 (interpreted)\n");
    assert_contains(outcome.out, " demo.Tree.visit (native method) same\n");
}

static void the_fuzzer_finds_a_defect_and_none_in_the_reference(void **state)
{
    assert_status(run_fuzz("-u hotspot:methods --seed 1 --runs 60 -j 1").outcome, 0);
    assert_short_and_replayable(
        run_fuzz("-u broken:methods-skips-caller --seed 1 --runs 200 --max-findings 1 -j 1"),
        "broken:methods-skips-caller");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reference_is_exact_at_every_instruction),
        cmocka_unit_test(each_defect_is_caught_and_blamed_on_its_frame),
        cmocka_unit_test(a_bci_is_judged_only_if_it_is_declared),
        cmocka_unit_test(a_pc_that_it_gives_is_not_judged),
        cmocka_unit_test(a_depth_limit_is_honest),
        cmocka_unit_test(give_ups_are_counted_by_reason_and_survive_merging),
        cmocka_unit_test(what_would_go_unjudged_cannot_be_declared),
        cmocka_unit_test(a_baseline_holds_findings_and_what_was_declared),
        cmocka_unit_test(show_puts_each_method_beside_its_true_frame),
        cmocka_unit_test(the_fuzzer_finds_a_defect_and_none_in_the_reference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
