/* What is reported about methods and locals is judged, and nothing of it depends on one runtime. */
#include "emulated/synth/runtime.h"
#include "helpers/report.h"

#include <stdlib.h>
#include <string.h>

#define BASELINE "scenarios/jikes/baseline.yaml"

static const char *plugin;

static int build_plugin(void **state)
{
    plugin = scratch_path("tampering.so");
    return run_shell("cc -shared -fPIC -Iinclude tests/programs/tampering_plugin.c -o %s", plugin)
               .status ||
           setenv("TAMPERED_PLUGIN", BUILD_DIR "/unwinders/jikes.so", true);
}

static json_t *tampered(const char *change, const char *options)
{
    return case_of(run_truestack("run " BASELINE " -u %s:%s %s", plugin, change, options), NULL,
                   NULL, NULL);
}

static void each_false_claim_gets_its_diagnosis(void **state)
{
    static const char *const changes[][2] = {
        {"method", "wrong method"},
        {"kind", "wrong kind"},
        {"compiler", "wrong kind"},
        {"no-bci", "wrong bci"},
        {"twice", "logical frame invented"},
        {"no-methods", "logical frame missing"},
        {"null-is-primitive", "wrong local"},
        {"all-live", "wrong local"},
        {"all-dead", "wrong local"},
        {"no-locals", "wrong local"},
        {"name", "wrong local"},
        {"type", "wrong local"},
        {"one-identity", "identity shared"},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        json_t *result = tampered(changes[i][0], "--expect honest");
        assert_string_equal(string_at(result, "status"), "fail");
        assert_string_equal(string_at(finding_of(result, NULL, changes[i][1]), "blame"),
                            "unwinder");
    }
}

static void names_and_types_that_are_not_given_are_not_judged(void **state)
{
    assert_string_equal(string_at(tampered("nameless", ""), "status"), "pass");
}

static void a_wrong_guess_is_giving_up_and_the_frames_beyond_it_count(void **state)
{
    json_t *result = tampered("guesses-price", "--stop price --expect honest");
    assert_string_equal(string_at(result, "status"), "pass");
    assert_int_equal(verdict_count(result, "gave_up"), number_at(result, "stops"));
    assert_int_equal(number_at(result, "recovered_frames"), number_at(result, "true_frames"));
    assert_int_equal(number_at(result, "recovered_logical_frames"), number_at(result, "stops"));
}

static void doing_nothing_does_not_pass(void **state)
{
    json_t *idle = tampered("idle", "--expect honest");
    assert_string_equal(string_at(idle, "status"), "fail");
    assert_int_equal(number_at(idle, "recovered_frames"), 0);
    assert_string_equal(string_at(tampered("hides-all", ""), "status"), "unsupported");
    assert_string_equal(string_at(tampered("guesses-all", "--expect honest"), "status"), "fail");
}

/** The case of four baseline frames under this damage, stopped in the innermost. */
static json_t *damaged(const char *damage, const char *unwinder)
{
    const char *path =
        scratch_write("damaged.yaml", formatted("arch: x86_64\n"
                                                "functions:\n"
                                                "  main: {frame: jikes.baseline, calls: f}\n"
                                                "  f: {frame: jikes.baseline, calls: g}\n"
                                                "  g: {frame: jikes.baseline, calls: h}\n"
                                                "  h: {frame: jikes.baseline}\n"
                                                "stop: h\n"
                                                "damage: %s\n",
                                                damage));
    return case_of(run_truestack("run %s -u %s", path, unwinder), NULL, NULL, NULL);
}

static void damage_is_no_excuse_for_a_walk_that_did_not_meet_it(void **state)
{
    static const char *const edits[] = {
        "{unreadable: every}",
        "{cut: every}",
        "{cut: 0}",
        "{withhold: [rbp]}",
        "{unreadable: mainThread}",
        "[{unreadable: every}, {unreadable: methods}]",
        "{set: mainThread+16, to: 8}",
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        assert_string_equal(string_at(damaged(edits[i], "jikes"), "status"), "pass");
        assert_string_equal(string_at(damaged(edits[i], formatted("%s:idle", plugin)), "status"),
                            "fail");
    }
}

static void an_altered_table_excuses_only_the_frames_from_where_it_is_read(void **state)
{
    // The first method's name: that of the oldest frame.
    const char *edit = "{set: methods+8, to: 2}";
    json_t *reference = damaged(edit, "jikes");
    assert_string_equal(string_at(reference, "status"), "pass");
    assert_int_equal(verdict_count(reference, "wrong"), number_at(reference, "stops"));
    finding_of(damaged(edit, formatted("%s:compiler", plugin)), "h", "wrong kind");
}

static void the_oldest_frame_of_a_whole_walk_needs_its_identity(void **state)
{
    finding_of(tampered("forgets-identity", "--stop main.body"), "main", "identity changed");
    json_t *finding = finding_of(tampered("quits", "--stop main.body"), "main", "identity changed");
    assert_string_equal(string_at(finding, "verdict"), "gave_up");
}

static void an_identity_goes_unjudged_only_where_the_step_is_a_finding(void **state)
{
    json_t *wrong = tampered("missteps", "--stop price.body");
    assert_int_equal(verdict_count(wrong, "wrong"), number_at(wrong, "stops"));
    json_t *guessed = tampered("guesses-steps", "--stop price.body");
    assert_int_equal(verdict_count(guessed, "gave_up"), number_at(guessed, "stops"));
}

static void only_a_local_that_no_table_describes_may_be_left_out(void **state)
{
    static const struct {
        const char *shape;
        const char *locals;
        const char *change;
        int status;
    } trials[] = {
        {"interpreted", "{type: int}", "no-locals", 0},
        {"interpreted", "named", "no-locals", 1},
        {"compiled", "{type: int}", "no-locals", 1},
        {"interpreted", "named, {type: int}", "next-slot", 1},
    };
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        const char *path = scratch_write(
            "locals.yaml", formatted("functions:\n"
                                     "  f: {frame: hotspot.%s, locals: [%s], calls: g}\n"
                                     "  g: {}\n",
                                     trials[i].shape, trials[i].locals));
        struct outcome outcome =
            run_shell("TAMPERED_PLUGIN='" BUILD_DIR "/unwinders/hotspot.so' " TRUESTACK
                      " run %s --arch x86_64 --stop g -u %s:%s",
                      path, plugin, trials[i].change);
        assert_status(outcome, trials[i].status);
        assert_int_equal(strstr(outcome.out, "wrong local") != NULL, trials[i].status);
    }
}

static void locals_cannot_be_declared_without_logical_frames(void **state)
{
    struct outcome outcome = run_shell(TRUESTACK " run " BASELINE " -u %s:only-locals", plugin);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "declares locals, but no logical frames");
}

static void a_command_can_report_all_that_a_plugin_can(void **state)
{
#define FRAME "'report pc={pc} identity=7' "
#define METHOD "'report_logical method=A.b%2c%20c bci=4 kind=compiled compiler=baseline' "
#define LOCAL "'report_local slot=0 name=x type=L is_live=1 value=0x40"
    // What it says at each stop, and the diagnosis or the verdict.
    static const char *const trials[][3] = {
        {FRAME METHOD LOCAL " is_reference=1'", NULL, "exact"},
        {FRAME METHOD LOCAL "'", "wrong local"},
        {FRAME METHOD "'report_local slot=0 name=y'", "wrong local"},
        {FRAME "'report_logical method=other guess=1'", NULL, "gave_up"},
        {"'report pc={pc} identity={pc}' " METHOD, "identity changed"},
        {FRAME METHOD "'leave_out 1'", "wrong omitted count"},
    };
#undef FRAME
#undef METHOD
#undef LOCAL
    const char *path = scratch_write(
        "exec.yaml", "arch: x86_64\n"
                     "functions:\n"
                     "  main:\n"
                     "    {frame: jikes.baseline, method: 'A.b, c', bci: 4,\n"
                     "     locals: {name: x, type: reference, value: 0x40}, calls: f}\n"
                     "  f: {frame: jikes.invisible}\n"
                     "stop: main.body\n");
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        json_t *result = case_of(
            run_truestack("run %s -u \"exec:/usr/bin/python3 -S tests/programs/inquisitive.py "
                          "'runtimes=jikes hides=native,invisible "
                          "reports=logical_frames,locals,identity' %s\"",
                          path, trials[i][0]),
            NULL, NULL, NULL);
        assert_true(number_at(result, "stops") > 1);
        if (trials[i][1])
            finding_of(result, "main", trials[i][1]);
        else
            assert_int_equal(verdict_count(result, trials[i][2]), number_at(result, "stops"));
    }
}

static void jumps_that_are_noted_as_calls_and_returns_keep_the_chain_true(void **state)
{
    // The interpreter calls and returns by jumps. Adapters and deoptimisation make tail calls.
    static const char *const stops[][2] = {
        {"third", "third, second, main"},
        {"last", "last, main"},
    };
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        const char *path = scratch_write(
            "jumps.yaml",
            formatted("functions:\n"
                      "  main: {frame: hotspot.interpreted, calls: [first, second, last]}\n"
                      "  first: {frame: hotspot.interpreted}\n"
                      "  second: {frame: hotspot.deoptimised, calls: third}\n"
                      "  third: {frame: hotspot.interpreted}\n"
                      "  last: {frame: hotspot.compiled}\n"
                      "stop: %s.body\n"
                      "expect: {frames: [%s, call_stub, to_main, _start]}\n",
                      stops[i][0], stops[i][1]));
        assert_status(run_shell(TRUESTACK " run %s", path), 0);
    }
}

static void the_longest_function_names_make_method_names_that_walkers_can_read(void **state)
{
    static const char *const shapes[] = {"jikes.opt", "hotspot.compiled", "maxine.opt", "azul.c2"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const char *path = scratch_write(
            "long.yaml", formatted("functions:\n"
                                   "  f%0254d: {frame: %s, inlined: [{}], calls: g%0254d}\n"
                                   "  g%0254d: {calls: h}\n"
                                   "  h: {}\n"
                                   "stop: h.body\n",
                                   0, shapes[i], 0, 0));
        assert_status(run_shell(TRUESTACK " run %s --arch x86_64", path), 0);
    }
}

static void a_finding_names_the_method_and_the_local(void **state)
{
    json_t *finding = finding_of(tampered("null-is-primitive", ""), "price", "wrong local");
    assert_string_equal(string_at(finding, "method"), "Shop.price(IF)D");
    assert_int_equal(number_at(finding, "bci"), 300);
    assert_contains(string_at(finding, "explanation"),
                    "For local 4 of Shop.price(IF)D it gave primitive L coupon = 0x0; the truth is "
                    "reference coupon = 0x0.");
}

static void damage_excuses_only_the_frames_that_it_touches(void **state)
{
    const char *outer =
        scratch_write("outer.yaml", "arch: x86_64\n"
                                    "functions:\n"
                                    "  main: {frame: jikes.baseline, locals: [x], calls: f}\n"
                                    "  f: {frame: jikes.baseline, locals: [y]}\n"
                                    "stop: f.body\n"
                                    "damage: {set: main.x, to: 7}\n");
    struct run run = run_truestack("run %s -u jikes -u %s:name", outer, plugin);
    json_t *reference = case_of(run, NULL, NULL, "jikes");
    assert_string_equal(string_at(reference, "status"), "pass");
    assert_int_equal(verdict_count(reference, "wrong"), number_at(reference, "stops"));
    finding_of(case_of(run, NULL, NULL, formatted("%s:name", plugin)), "f", "wrong local");
}

static void a_local_that_the_execution_contradicts_is_an_error(void **state)
{
    // The stub's frame pointer is in rbp, and its link leads to main's frame.
    const char *path = scratch_write("wrecked.yaml",
                                     "arch: x86_64\n"
                                     "functions:\n"
                                     "  main: {frame: jikes.baseline, locals: [x], calls: [f, f]}\n"
                                     "  f: {asm: 'movq (%rbp), %rax; movq $1, -32(%rax); ret'}\n");
    struct outcome outcome = run_shell(TRUESTACK " run %s", path);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "local 0 of main does not have its value");
}

static void an_unwinder_that_does_not_read_the_runtime_is_unsupported(void **state)
{
    struct run run =
        run_truestack("run " BASELINE " scenarios/basics/one-function.yaml --arch x86_64 "
                      "-u cfi -u jikes");
    assert_status(run.outcome, 0);
    assert_string_equal(string_at(case_of(run, "baseline.yaml", NULL, "cfi"), "status"),
                        "unsupported");
    assert_string_equal(string_at(case_of(run, "one-function.yaml", NULL, "jikes"), "status"),
                        "unsupported");
}

static void what_no_runtime_can_build_is_refused_with_its_cause(void **state)
{
    static const char *const refusals[][2] = {
        {"main: {frame: jikes.baselin}", "did you mean 'jikes.baseline'"},
        {"main: {frame: jikes.baseline, inlined: f}", "takes no 'inlined'"},
        {"main: {frame: jikes.trap, with: {arguments: 1}}", "takes no 'arguments'"},
        {"main: {frame: jikes.opt, with: {sibling: 1}}", "did you mean 'siblings'"},
        {"main: {with: {siblings: 1}}", "this frame has none"},
        {"main: {locals: x}", "'locals' need a runtime's frame"},
        {"main: {frame: jikes.baseline, locals: 3}", "a list of names"},
        {"main: {frame: jikes.baseline, locals: {value: 0x100000000}}",
         "does not fit the type int"},
        {"main: {frame: jikes.opt, tail_call: f}, f: {}", "takes no 'tail_call'"},
        {"main: {noreturn_call: f}, f: {frame: jikes.opt}", "never-returning call cannot lead"},
        {"main: {frame: jikes.opt, calls: f}, f: {frame: jikes.thread}", "no frame of its runtime"},
        {"main: {frame: jikes.opt, recurse: 70000}", "limit of 65536 methods and locals"},
        {"main: {frame: jikes.opt}}, signal: {at: every, handler: main", "signal handler cannot"},
        {"main: {frame: jikes.opt}}, expect: {frames: [main, to_mian]", "did you mean 'to_main'"},
        {"main: {frame: jikes.opt}}, known: {in: mian, unwinder: mine", "did you mean 'main'"},
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        struct outcome outcome =
            run_shell(TRUESTACK " run %s",
                      scratch_write("bad.yaml", formatted("{functions: {%s}}", refusals[i][0])));
        assert_status(outcome, 2);
        assert_contains(outcome.err, refusals[i][1]);
    }
}

static void a_crossing_gets_a_name_that_no_function_has(void **state)
{
    const char *path =
        scratch_write("names.yaml", "functions:\n"
                                    "  f: {frame: jikes.baseline, calls: to_f}\n"
                                    "  to_f: {frame: leaf}\n"
                                    "stop: to_f\n"
                                    "expect: {frames: [to_f, to__to_f, f, to__f, _start]}\n");
    assert_status(run_shell(TRUESTACK " run %s", path), 0);
}

static void no_runtimes_name_appears_in_the_recorder_or_the_judge(void **state)
{
    const char *search = "grep -ril -e hotspot -e jikes -e maxine -e azul";
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++)
        search = formatted("%s -e %s", search, (*runtime)->name);
    assert_status(run_shell("%s emulated/runtimes", search), 0);
    assert_status(run_shell("%s emulated/record harness/judge harness/host", search), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_false_claim_gets_its_diagnosis),
        cmocka_unit_test(names_and_types_that_are_not_given_are_not_judged),
        cmocka_unit_test(a_wrong_guess_is_giving_up_and_the_frames_beyond_it_count),
        cmocka_unit_test(doing_nothing_does_not_pass),
        cmocka_unit_test(damage_is_no_excuse_for_a_walk_that_did_not_meet_it),
        cmocka_unit_test(an_altered_table_excuses_only_the_frames_from_where_it_is_read),
        cmocka_unit_test(the_oldest_frame_of_a_whole_walk_needs_its_identity),
        cmocka_unit_test(an_identity_goes_unjudged_only_where_the_step_is_a_finding),
        cmocka_unit_test(only_a_local_that_no_table_describes_may_be_left_out),
        cmocka_unit_test(locals_cannot_be_declared_without_logical_frames),
        cmocka_unit_test(a_command_can_report_all_that_a_plugin_can),
        cmocka_unit_test(jumps_that_are_noted_as_calls_and_returns_keep_the_chain_true),
        cmocka_unit_test(the_longest_function_names_make_method_names_that_walkers_can_read),
        cmocka_unit_test(a_finding_names_the_method_and_the_local),
        cmocka_unit_test(damage_excuses_only_the_frames_that_it_touches),
        cmocka_unit_test(a_local_that_the_execution_contradicts_is_an_error),
        cmocka_unit_test(an_unwinder_that_does_not_read_the_runtime_is_unsupported),
        cmocka_unit_test(what_no_runtime_can_build_is_refused_with_its_cause),
        cmocka_unit_test(a_crossing_gets_a_name_that_no_function_has),
        cmocka_unit_test(no_runtimes_name_appears_in_the_recorder_or_the_judge),
    };
    return cmocka_run_group_tests(tests, build_plugin, NULL);
}
