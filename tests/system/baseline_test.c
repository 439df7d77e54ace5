/* Baselines: what is a regression and what is not, and what an update keeps. */
#include "helpers/report.h"

#include <string.h>

#define X86 " --arch x86_64"
#define ENTRY "scenario: a.yaml, arch: x86_64, unwinder: cfi, in: f"

/** f has no table, so `cfi` gives up at each of its instructions: `nops`, and a return. */
static const char *scenario(const char *name, const char *before, unsigned nops)
{
    const char *code = "c3";
    for (unsigned i = 0; i < nops; i++)
        code = formatted("90 %s", code);
    return scratch_write(name, formatted("arch: x86_64\nfunctions:\n  main: {calls: f}\n%s"
                                         "  f: {bytes: %s, unwind_info: none}\n",
                                         before, code));
}

static struct run check(const char *path, const char *options)
{
    return run_truestack("run '%s' --baseline %s %s", path, scratch_path("known.yaml"), options);
}

static const char *status_of(struct run run)
{
    return string_at(case_of(run, NULL, NULL, NULL), "status");
}

/** The file up to its record of what was judged, which has tests of its own. */
static const char *entries_now(void)
{
    const char *text = read_whole_file(scratch_path("known.yaml"), NULL);
    const char *record = strstr(text, "# What was judged");
    return record ? formatted("%.*s", (int)(record - text), text) : text;
}

static const char *updated(const char *path, const char *options)
{
    assert_status(check(path, formatted("--update-baseline %s", options)).outcome, 0);
    return entries_now();
}

static const char *recorded(const char *path, const char *options)
{
    assert_status(run_shell("rm -f %s", scratch_path("known.yaml")), 0);
    return updated(path, options);
}

static void a_recorded_failure_is_expected_and_counts_its_pcs(void **state)
{
    const char *path = scenario("a.yaml", "", 2);
    assert_status(run_truestack("run %s", path).outcome, 1);
    assert_contains(recorded(path, ""),
                    "format: 1\nknown:\n  - {" ENTRY
                    ", diagnosis: stopped early, verdict: gave_up, blame: missing, pcs: 3, at: ");
    assert_contains(updated(path, ""), " 0 1 2}\n");
    assert_status(check(path, "").outcome, 0);
    assert_string_equal(status_of(check(path, "")), "xfail");
}

static void a_failure_that_spreads_is_a_regression_and_one_that_shrinks_is_not(void **state)
{
    recorded(scenario("a.yaml", "", 2), "");
    struct run run = check(scenario("a.yaml", "", 3), "");
    assert_status(run.outcome, 1);
    assert_contains(run.outcome.out, "known.yaml:4 knows it at 3 pcs; it has spread to 4");
    run = check(scenario("a.yaml", "", 1), "");
    assert_status(run.outcome, 0);
    assert_contains(run.outcome.out, "1 now at fewer pcs");
    assert_contains(updated(scratch_path("a.yaml"), ""), "pcs: 2, ");
}

/** In f, which is `before` and four more instructions, the table is wrong at the `wrong` ones. */
static const char *with_wrong_rows(const char *more_calls, const char *before, const char *wrong)
{
    const char *code = before;
    for (const char *i = "0123"; *i; i++)
        code = formatted("%s .cfi_def_cfa_offset %d; cld;", code, strchr(wrong, *i) ? 16 : 8);
    return scratch_write("a.yaml", formatted("arch: x86_64\nfunctions:\n  main: {calls: [f, %s]}\n"
                                             "  f: {asm: '%s .cfi_def_cfa_offset 8; ret'}\n",
                                             more_calls, code));
}

static void a_failure_at_another_pc_of_the_same_code_is_a_regression(void **state)
{
    recorded(with_wrong_rows("", "", "01"), "");
    assert_status(check(with_wrong_rows("", "", "1"), "").outcome, 0);
    struct run run = check(with_wrong_rows("", "", "03"), "");
    assert_status(run.outcome, 1);
    assert_contains(run.outcome.out, "known.yaml:4 knows it at other pcs, but not at f+0x3");
    assert_status(check(with_wrong_rows("", "", "2"), "").outcome, 1);
    const char *text = updated(scratch_path("a.yaml"), "");
    assert_contains(text, "pcs: 1, at: ");
    assert_contains(text, " 2}\n");
}

static void offsets_are_not_held_against_other_code_or_another_path(void **state)
{
    recorded(with_wrong_rows("", "mov $1, %al;", "01"), "");
    assert_status(check(with_wrong_rows("", "mov $1, %ax;", "01"), "").outcome, 0);
    assert_status(check(with_wrong_rows("f", "mov $1, %al;", "23"), "").outcome, 0);
}

/** f has no table, and two arms of one length. main chooses between them. */
static const char *taking_arm(int arm)
{
    return scratch_write(
        "a.yaml", formatted("arch: x86_64\nfunctions:\n  main: {asm: 'mov $%d, %%edi; jmp f'}\n"
                            "  f: {asm: 'test %%edi, %%edi; jz 1f; cld; ret; 1: clc; ret', "
                            "unwind_info: none}\n",
                            arm));
}

static void another_path_of_the_same_length_is_no_regression_but_is_pointed_out(void **state)
{
    assert_contains(recorded(taking_arm(1), ""), " 0 2 4 5}");
    assert_lacks(check(taking_arm(2), "").outcome.out, "'at'");
    struct outcome outcome = check(taking_arm(0), "").outcome;
    assert_status(outcome, 0);
    assert_contains(outcome.out, "1 whose 'at' is not for this code or path");
    assert_contains(updated(taking_arm(0), ""), " 0 2 6 7}");
}

/** Of f's 71 instructions, the table is wrong at `count`, from the `first` on. */
static const char *with_wrong_span(int first, int count)
{
    return scratch_write(
        "a.yaml",
        formatted("arch: x86_64\nfunctions:\n  main: {calls: f}\n"
                  "  f: {asm: '.fill %d, 1, 0xfc; .cfi_def_cfa_offset 16; .fill %d, 1, 0xfc; "
                  ".cfi_def_cfa_offset 8; .fill %d, 1, 0xfc; ret'}\n",
                  first, count, 70 - first - count));
}

static void offsets_do_not_outlast_an_update_that_has_none_to_give(void **state)
{
    recorded(with_wrong_span(0, 2), "");
    assert_contains(updated(with_wrong_span(0, 70), ""), "pcs: 70, at: unknown}");
    assert_status(check(with_wrong_span(8, 2), "").outcome, 0);
    assert_contains(updated(with_wrong_span(8, 2), ""), " 8 9}");
}

static void an_update_finds_the_count_and_the_offsets_in_any_order(void **state)
{
    scratch_write("known.yaml", "known:\n- {at: '1 0', " ENTRY ", pcs: 1} # ours\n");
    assert_contains(updated(scenario("a.yaml", "", 2), ""), " 0 1 2', " ENTRY ", pcs: 3} # ours\n");
}

static void options_or_offsets_that_no_run_could_have_are_refused(void **state)
{
    const char *path = scenario("a.yaml", "", 2);
    scratch_write("known.yaml", "known: [{" ENTRY ", options: \"--stop\\_calls\"}]");
    assert_contains(
        run_shell(TRUESTACK " run %s --baseline %s", path, scratch_path("known.yaml")).err,
        "no run has these options");
    scratch_write("known.yaml", "known: [{" ENTRY ", at: f+4}]");
    assert_contains(
        run_shell(TRUESTACK " run %s --baseline %s", path, scratch_path("known.yaml")).err,
        "'at' is a hash");
}

static void a_new_failure_in_a_known_case_is_a_regression(void **state)
{
    recorded(scenario("a.yaml", "", 2), "");
    const char *path = scratch_write("a.yaml", "arch: x86_64\nfunctions:\n  main: {calls: [f, g]}\n"
                                               "  f: {bytes: 90 90 c3, unwind_info: none}\n"
                                               "  g: {bytes: c3, unwind_info: none}\n");
    struct run run = check(path, "");
    assert_status(run.outcome, 1);
    assert_contains(run.outcome.out, "g+0x0: stopped early");
    assert_lacks(run.outcome.out, "f+0x0..f+0x2: stopped early");
}

static void an_unexpected_pass_is_a_regression(void **state)
{
    recorded(scenario("a.yaml", "", 2), "");
    const char *path = scratch_write("a.yaml", "functions: {main: {calls: f}, f: {}}\n");
    struct run run = check(path, X86);
    assert_status(run.outcome, 1);
    assert_string_equal(status_of(run), "xpass");
    assert_contains(run.outcome.out, "known.yaml:4) did not occur");
    assert_lacks(updated(path, X86), "a.yaml");
}

static void an_entry_hides_no_crash_that_it_does_not_name(void **state)
{
    const char *plugin = scratch_path("dies.so");
    assert_status(run_shell("sed 's/^    return TRUESTACK_[A-Z_]*;/    __builtin_trap();/' "
                            "unwinders/example/example.c | cc -shared -fPIC -I include -xc - -o %s",
                            plugin),
                  0);
    const char *path = scratch_write("a.yaml", "stop: main.body\nfunctions: {main: {}}\n");
    const char *options = formatted("-u %s" X86, plugin);
    scratch_write("known.yaml",
                  "known: [{scenario: a.yaml, unwinder: example, in: [main, _start]}]");
    struct run run = check(path, options);
    assert_int_equal(verdict_count(case_of(run, NULL, NULL, NULL), "crash"), 1);
    assert_string_equal(status_of(run), "fail");
    assert_contains(recorded(path, options), "unwinder: example, in: ");
}

static void an_error_stays_an_error_and_keeps_its_entries(void **state)
{
    const char *before = recorded(scenario("a.yaml", "", 2), "");
    const char *path = scratch_write("a.yaml", "functions: {main: {calls: nobody}}\n");
    assert_status(check(path, "--update-baseline").outcome, 2);
    assert_string_equal(entries_now(), before);
}

static void moving_a_function_is_no_regression(void **state)
{
    recorded(scenario("a.yaml", "", 2), "");
    assert_status(check(scenario("a.yaml", "  pad: {size: 9000, saves: 4}\n", 2), "").outcome, 0);
}

static void relinking_a_stripped_program_is_no_regression(void **state)
{
    const char *program = scratch_path("program");
    static const char build[] = "cc -O2 -static -nostdlib -s -Wl,-Ttext-segment=%s -o %s "
                                "corpus/bare/start.S corpus/bare/recursion.c";
    assert_status(run_shell(build, "0x400000", program), 0);
    assert_contains(recorded(program, "-u fp --max-stops 300"), "in: sub_40");
    assert_status(run_shell(build, "0x7650000", program), 0);
    struct run run = check(program, "-u fp --max-stops 300");
    assert_status(run.outcome, 0);
    assert_contains(run.outcome.out, "sub_765");
}

static void entries_hold_from_any_folder_and_for_any_copy_of_a_suite(void **state)
{
    recorded(scenario("a.yaml", "", 2), "");
    assert_status(
        run_shell("cd %s && " TRUESTACK " run ./a.yaml --baseline known.yaml", scratch_path("")),
        0);
    assert_contains(recorded("scenarios/basics/one-function.yaml", "-u fp" X86),
                    "truestack::basics/one-function.yaml");
    assert_status(run_shell("cp -r scenarios %s", scratch_path("installed")), 0);
    assert_status(check(scratch_path("installed/basics/one-function.yaml"), "-u fp" X86).outcome,
                  0);
    assert_status(run_shell("cp %s %s", scratch_path("a.yaml"), scratch_path("installed")), 0);
    recorded(scratch_path("a.yaml"), "");
    assert_status(check(scratch_path("installed/a.yaml"), "").outcome, 1);
}

static void a_narrower_run_misses_nothing_and_changes_nothing(void **state)
{
    const char *path = scenario("a.yaml", "", 2);
    const char *before = recorded(path, "");
    static const char *const narrower[] = {"--stop main", "--stop f+0x1", "--max-stops 6",
                                           "--expect safe", "--without bytes"};
    for (size_t i = 0; i < COUNT_OF(narrower); i++)
        assert_string_equal(updated(path, narrower[i]), before);
}

static void a_run_with_options_has_entries_of_its_own(void **state)
{
    assert_contains(recorded(scenario("a.yaml", "", 2), "--without signal"),
                    "options: --without signal");
    const char *path = scratch_write("a.yaml", "functions: {main: {calls: f}, f: {}}\n");
    assert_string_equal(status_of(check(path, "--without signal" X86)), "xpass");
    assert_string_equal(status_of(check(path, X86)), "pass");
}

static void every_kind_of_tag_makes_a_run_narrower(void **state)
{
    const char *path = scratch_write("inlining.yaml", "functions:\n  main: {calls: fill}\n"
                                                      "  fill: {inlined: read_block}\n");
    const char *before = recorded(path, "-u fp" X86);
    assert_string_equal(updated(path, "-u fp --without inlined" X86), before);
    assert_contains(recorded(scenario("a.yaml", "", 2), "--without jikes.opt --without inlined,sp"),
                    "options: --without sp --without inlined --without jikes.opt,");
}

static void a_baseline_among_the_scenarios_is_not_one_of_them(void **state)
{
    assert_status(run_shell("mkdir %s", scratch_path("suite")), 0);
    scenario("suite/a.yaml", "", 2);
    assert_status(run_shell("cd %s && " TRUESTACK " run . --baseline known.yaml --update-baseline"
                            " && " TRUESTACK " run . *.yaml --baseline known.yaml",
                            scratch_path("suite")),
                  0);
}

static void a_command_or_a_guest_library_is_the_same_from_another_path(void **state)
{
    const char *path = scenario("a.yaml", "", 0);
    assert_contains(recorded(path, "-u 'exec:python3 unwinders/example/example.py'"),
                    "unwinder: example.py, in: f");
    assert_status(check(path, "-u 'exec:python3 ./unwinders/example/example.py'").outcome, 0);
    assert_contains(recorded(path, "-u guest:" BUILD_DIR "/unwinders/libgcc.guest"),
                    "unwinder: backtrace, in: f");
    assert_status(check(path, "-u guest:" BUILD_DIR "/unwinders/libgcc.guest/x86_64.so").outcome,
                  0);
}

static void an_entry_whose_case_is_unsupported_is_pointed_out_and_stays(void **state)
{
    // Only x86_64 runs, and there f is right.
    static const char text[] = "known:\n- {scenario: a.yaml, unwinder: cfi, in: f}\n";
    scratch_write("known.yaml", text);
    const char *path =
        scratch_write("a.yaml", "functions: {main: {calls: f}, f: {asm: {x86_64: ret}}}\n");
    struct outcome outcome = check(path, "--update-baseline").outcome;
    assert_contains(outcome.out, "known.yaml:2: this entry was not checked");
    assert_string_equal(entries_now(), text);
}

static void a_scenarios_known_finding_can_be_fixed_and_must_stay_so(void **state)
{
    static const char form[] = "arch: x86_64\nknown: {in: f}\n"
                               "functions: {main: {calls: f}, f: {unwind_info: %s}}\n";
    const char *path = scratch_write("a.yaml", formatted(form, "full"));
    assert_contains(recorded(path, ""), "{" ENTRY ", fixed: true}");
    assert_string_equal(status_of(check(path, "")), "pass");
    scratch_write("a.yaml", formatted(form, "none"));
    assert_contains(check(path, "").outcome.out, "has it as fixed, but it is back");
    assert_status(check(path, "").outcome, 1);
    assert_lacks(updated(path, ""), "fixed");
}

static void an_update_changes_only_what_it_must(void **state)
{
    static const char form[] = "\xef\xbb\xbf# Ours.\r\n"
                               "known:   # all of them\r\n"
                               "\r\n"
                               "# About f.\r\n"
                               "- {why: \"d\xc3\xa9j\xc3\xa0 vu 2\", " ENTRY ", pcs: %d}  # old\r\n"
                               "%s"
                               "- {scenario: a.yaml, arch: x86_64, unwinder: libdw, in: gone}\r\n"
                               "- {scenario: elsewhere.yaml, unwinder: cfi, in: gone}\r\n"
                               "format: 1\r\n";
    scratch_write("known.yaml", formatted(form, 2,
                                          "- scenario: a.yaml\r\n  unwinder: cfi\r\n  in: gone\r\n"
                                          "  why: |\r\n    Two\r\n    lines.\r\n"));
    assert_string_equal(updated(scenario("a.yaml", "", 10), ""),
                        formatted(form, 11,
                                  "# No longer so:\r\n# - scenario: a.yaml\r\n#   unwinder: cfi\r\n"
                                  "#   in: gone\r\n#   why: |\r\n#     Two\r\n#     lines.\r\n"));
}

static void a_reason_follows_a_failure_whose_verdict_changes(void **state)
{
    scratch_write("known.yaml", "known:\n- {" ENTRY ", diagnosis: stopped early, "
                                "verdict: cut_short, why: 'See #12, please', link: bugs/12}");
    const char *text = updated(scenario("a.yaml", "", 0), "");
    assert_contains(text, "gave_up, blame: missing, pcs: 1, at: ");
    assert_contains(text, " 0, why: 'See #12, please', link: bugs/12}\n");
}

static void an_entry_for_more_than_the_run_covered_stays(void **state)
{
    static const char text[] = "known:\n- {scenario: a.yaml, unwinder: cfi, in: f}\n";
    scratch_write("known.yaml", text);
    const char *path = scratch_write("a.yaml", "functions: {main: {calls: f}, f: {}}\n");
    assert_status(check(path, "--update-baseline" X86).outcome, 1);
    assert_string_equal(entries_now(), text);
    assert_string_equal(updated(path, ""), "known:\n");
}

static void an_entry_that_can_match_nothing_is_pointed_out(void **state)
{
    const char *path = scratch_write("a.yaml", "functions: {main: {}}\n");
    scratch_write("known.yaml", "known:\n- {scenario: a.yaml, unwinder: libdw, in: f}\n"
                                "- {scenario: a.yaml, unwinder: cfi., in: f}\n"
                                "- {scenario: a.yml, in: f}\n");
    const char *out = check(path, X86).outcome.out;
    assert_contains(out, "known.yaml:3: 'cfi.' is no unwinder");
    assert_contains(out, "did you mean 'cfi'");
    assert_contains(out, "known.yaml:4: there is no file 'a.yml'");
}

static void a_reference_that_stands_in_goes_by_its_own_name(void **state)
{
    const char *path =
        scratch_write("a.yaml", "arch: x86_64\nknown: {in: f}\n"
                                "functions: {main: {calls: f}, f: {frame: jikes.baseline}}\n");
    assert_contains(recorded(path, ""), "unwinder: jikes, in: f, fixed: true");
}

static void empty_baselines_of_each_kind_can_be_filled(void **state)
{
    static const char *const texts[] = {"", "# To do.", "format: 1", "known: []\nformat: 1\n",
                                        "---\nknown:\n...\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        scratch_write("known.yaml", texts[i]);
        assert_contains(updated(scenario("a.yaml", "", 0), ""), ENTRY);
    }
}

static void a_file_that_cannot_be_read_or_edited_safely_is_left_as_it_is(void **state)
{
    static const char *const cases[][2] = {
        {"format: 2\nother: 1\n", "needs a newer truestack"},
        {"known:\n- {" ENTRY ", wy: x}\n", "did you mean 'why'"},
        {"known:\n- {in: f}\n", "needs 'scenario'"},
        {"known: [{" ENTRY ", pcs: 1, why: x}]\n", "not updated"},
        {"known:\r- {" ENTRY ", pcs: 1}\r", "its lines end in CR alone"},
        {"known:\n- &a {" ENTRY ", pcs: 1}\n- {<<: *a, unwinder: fp}\n", "not updated"},
    };
    const char *path = scenario("a.yaml", "", 2);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *baseline = scratch_write("known.yaml", cases[i][0]);
        struct outcome outcome =
            run_shell(TRUESTACK " run %s --baseline %s --update-baseline", path, baseline);
        assert_status(outcome, 2);
        assert_contains(outcome.err, cases[i][1]);
        assert_string_equal(read_whole_file(baseline, NULL), cases[i][0]);
    }
    assert_status(run_shell(TRUESTACK " run %s --baseline %s", path, scratch_path("absent")), 2);
    const char *baseline = scratch_write("known.yaml", "known:\n");
    assert_status(run_shell(TRUESTACK " run %s --baseline %s --json %s", path, baseline, baseline),
                  2);
}

static void shards_that_update_at_once_lose_nothing(void **state)
{
    assert_status(run_shell("mkdir %s", scratch_path("many")), 0);
    for (unsigned i = 0; i < 6; i++)
        scenario(formatted("many/%u: [it's #%u].yaml", i, i), "", i);
    assert_status(
        run_shell("cd %s && : >real.yaml && ln -s real.yaml link.yaml && "
                  "for i in 1 2 3 4 5 6; do " TRUESTACK " run many --shard $i/6 "
                  "--baseline link.yaml --update-baseline & done; wait; test -L link.yaml "
                  "&& " TRUESTACK " run many --baseline real.yaml",
                  scratch_path("")),
        0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(options_or_offsets_that_no_run_could_have_are_refused),
        cmocka_unit_test(a_failure_at_another_pc_of_the_same_code_is_a_regression),
        cmocka_unit_test(offsets_are_not_held_against_other_code_or_another_path),
        cmocka_unit_test(another_path_of_the_same_length_is_no_regression_but_is_pointed_out),
        cmocka_unit_test(offsets_do_not_outlast_an_update_that_has_none_to_give),
        cmocka_unit_test(an_update_finds_the_count_and_the_offsets_in_any_order),
        cmocka_unit_test(a_recorded_failure_is_expected_and_counts_its_pcs),
        cmocka_unit_test(a_failure_that_spreads_is_a_regression_and_one_that_shrinks_is_not),
        cmocka_unit_test(a_new_failure_in_a_known_case_is_a_regression),
        cmocka_unit_test(an_unexpected_pass_is_a_regression),
        cmocka_unit_test(an_entry_hides_no_crash_that_it_does_not_name),
        cmocka_unit_test(an_error_stays_an_error_and_keeps_its_entries),
        cmocka_unit_test(moving_a_function_is_no_regression),
        cmocka_unit_test(relinking_a_stripped_program_is_no_regression),
        cmocka_unit_test(entries_hold_from_any_folder_and_for_any_copy_of_a_suite),
        cmocka_unit_test(a_narrower_run_misses_nothing_and_changes_nothing),
        cmocka_unit_test(a_run_with_options_has_entries_of_its_own),
        cmocka_unit_test(every_kind_of_tag_makes_a_run_narrower),
        cmocka_unit_test(a_baseline_among_the_scenarios_is_not_one_of_them),
        cmocka_unit_test(a_command_or_a_guest_library_is_the_same_from_another_path),
        cmocka_unit_test(an_entry_whose_case_is_unsupported_is_pointed_out_and_stays),
        cmocka_unit_test(a_scenarios_known_finding_can_be_fixed_and_must_stay_so),
        cmocka_unit_test(an_update_changes_only_what_it_must),
        cmocka_unit_test(a_reason_follows_a_failure_whose_verdict_changes),
        cmocka_unit_test(an_entry_for_more_than_the_run_covered_stays),
        cmocka_unit_test(an_entry_that_can_match_nothing_is_pointed_out),
        cmocka_unit_test(a_reference_that_stands_in_goes_by_its_own_name),
        cmocka_unit_test(empty_baselines_of_each_kind_can_be_filled),
        cmocka_unit_test(a_file_that_cannot_be_read_or_edited_safely_is_left_as_it_is),
        cmocka_unit_test(shards_that_update_at_once_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
