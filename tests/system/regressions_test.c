/* An unwinder that gets worse does not pass, whatever is known of it. */
#include "helpers/report.h"

#include <stdlib.h>
#include <string.h>

/* On x86_64 the callee-saved registers are rbx, rbp and r12 to r15, in that order. */
#define RBX "1"
#define RBP "2"
#define R12 "4"
#define R12_TO_R15 "0x3c"

/** One stop, whose frames from #0 on are these five functions and the root. */
#define CHAIN                                                                                      \
    "arch: x86_64\nstop: e.body\nfunctions:\n  main: {frame: sp, calls: b}\n"                      \
    "  b: {frame: sp, calls: c}\n  c: {frame: sp, calls: d}\n  d: {frame: sp, calls: e}\n"         \
    "  e: {frame: sp}\n"

static const char *plugin;

static int build_plugin(void **state)
{
    plugin = scratch_path("mine.so");
    return run_shell("cc -shared -fPIC -Iinclude tests/programs/regressing_plugin.c -o %s", plugin)
               .status ||
           setenv("REGRESSING_PLUGIN", BUILD_DIR "/unwinders/cfi.so", 1);
}

static struct outcome run_with(const char *faults, const char *arguments)
{
    return run_shell("%s " TRUESTACK " run -u %s %s", faults, plugin, arguments);
}

static struct outcome check(const char *faults, const char *arguments)
{
    return run_with(faults, formatted("%s --baseline %s", arguments, scratch_path("known.yaml")));
}

static const char *updated(const char *faults, const char *arguments)
{
    assert_status(check(faults, formatted("%s --update-baseline", arguments)), 0);
    return read_whole_file(scratch_path("known.yaml"), NULL);
}

static const char *recorded(const char *faults, const char *arguments)
{
    scratch_write("known.yaml", "");
    return updated(faults, arguments);
}

static void assert_regression(struct outcome outcome, const char *words)
{
    assert_status(outcome, 1);
    assert_contains(outcome.out, words);
}

/** "FUNCTION: DIAGNOSIS; " for each finding. */
static const char *findings_with(const char *faults, const char *arguments)
{
    const char *path = scratch_path("report.json");
    run_with(faults, formatted("%s --json %s", arguments, path));
    json_t *report = json_load_file(path, 0, NULL);
    json_t *findings =
        json_object_get(json_array_get(json_object_get(report, "cases"), 0), "findings");
    const char *text = "";
    for (size_t i = 0; i < json_array_size(findings); i++)
        text = formatted("%s%s: %s; ", text, string_at(json_array_get(findings, i), "function"),
                         string_at(json_array_get(findings, i), "diagnosis"));
    json_decref(report);
    return text;
}

static void each_fault_of_a_walk_is_a_finding_unless_it_may_follow_from_another(void **state)
{
    static const struct {
        const char *faults;
        const char *findings;
    } walks[] = {
        {"SPOIL=" RBX " SPOIL_IN=0x3e", "e: wrong register; "},
        {"SPOIL=" RBX " SPOIL_IN=0x3e WRONG_PC_IN=4", "e: wrong register; d: frame invented; "},
        {"SPOIL=" RBP " SPOIL_IN=0x3e WRONG_SP_IN=8", "e: wrong register; c: wrong sp; "},
        {"SPOIL=" RBX " SPOIL_IN=0x0a", "e: wrong register; c: wrong register; "},
        {"WRONG_PC_IN=0x3e", "e: frame invented; "},
        {"WRONG_PC_IN=2 SPOIL=" RBX " SPOIL_IN=0x3c", "e: frame invented; "},
        {"WRONG_PC_IN=0x12", "e: frame invented; b: frame invented; "},
        {"WRONG_SP_IN=0x3e", "e: wrong sp; "},
        {"WRONG_SP_IN=2 WRONG_PC_IN=4", "e: wrong sp; "},
        {"WRONG_SP_IN=0x3e WRONG_PC_IN=0x10", "e: wrong sp; b: frame invented; "},
    };
    const char *path = scratch_write("a.yaml", CHAIN);
    for (size_t i = 0; i < COUNT_OF(walks); i++)
        assert_string_equal(findings_with(walks[i].faults, path), walks[i].findings);
    assert_string_equal(findings_with("LOSE=" RBX " LOSE_IN=0x3e LOSE_ALL_IN=0x38",
                                      formatted("%s --expect full", path)),
                        "e: register lost; c: register lost; ");
}

/** f changes a register and its table does not say so. Its caller has a frame pointer. */
static const char *with_unsaid(const char *name, const char *outer)
{
    return scratch_write(
        "a.yaml",
        formatted("arch: x86_64\nstop: leaf\nfunctions:\n  main: {frame: sp, calls: outer}\n"
                  "  outer: {frame: sp, calls: middle%s}\n  middle: {calls: f}\n"
                  "  f: {asm: 'push %%%s; .cfi_adjust_cfa_offset 8; mov %%rsp, %%%s; call leaf; "
                  "pop %%%s; .cfi_adjust_cfa_offset -8; ret'}\n  leaf: {frame: leaf}\n",
                  outer, name, name, name));
}

static void a_wrong_register_that_the_next_step_needs_is_one_finding(void **state)
{
    assert_string_equal(findings_with("", with_unsaid("rbp", "")), "f: wrong register; ");
    assert_string_equal(findings_with("", with_unsaid("rbx", "")), "f: wrong register; ");
    assert_string_equal(findings_with("", with_unsaid("rbx", ", unwind_info: none")),
                        "f: wrong register; outer: stopped early; ");
}

static void a_wrong_sp_that_finds_the_right_pc_in_a_recursion_is_one_finding(void **state)
{
    // The table is one frame of `main` too high, where the same return address lies again.
    const char *path =
        scratch_write("shifted.yaml", "arch: aarch64\nstop: f+0\nfunctions:\n"
                                      "  main: {recurse: 2, calls: f}\n"
                                      "  f: {frame: leaf, saves: 1, unwind_info: body}\n");
    json_t *result = case_of(run_truestack("run %s", path), NULL, NULL, NULL);
    assert_string_equal(string_at(finding_of(result, "f", "wrong sp"), "blame"), "metadata");
    assert_int_equal(json_array_size(json_object_get(result, "findings")), 1);
}

static void a_recursion_counts_each_stop_once(void **state)
{
    const char *path = scratch_write(
        "a.yaml", "arch: x86_64\nstop: leaf\nfunctions:\n  main: {calls: down}\n"
                  "  down: {frame: sp, recurse: 12, calls: leaf}\n  leaf: {frame: leaf}\n");
    assert_string_equal(
        findings_with("SPOIL=" RBX " SPOIL_IN=0x154", formatted("%s --max-stops 1", path)),
        "down: wrong register; ");
    assert_contains(
        run_with("SPOIL=" RBX " SPOIL_IN=0x154", formatted("%s --max-stops 1", path)).out,
        "1 of 1 stops");
}

static void a_known_wrong_register_hides_no_other_fault(void **state)
{
    const char *known = "SPOIL=" RBX " SPOIL_IN=0x3e";
    const char *worse = formatted("%s WRONG_PC_IN=8", known);
    const char *path = scratch_write("a.yaml", CHAIN "known: {in: e, diagnosis: wrong register}\n");
    assert_status(run_with(known, path), 0);
    assert_regression(run_with(worse, path), "frame invented");
    scratch_write("a.yaml", CHAIN);
    assert_contains(recorded(known, path), "registers: rbx}");
    assert_status(check(known, path), 0);
    assert_regression(check(worse, path), "frame invented");
    assert_regression(check("SPOIL=5 SPOIL_IN=0x3e", path), "knows it of [rbx], but not of [r12]");
    assert_contains(updated("SPOIL=5 SPOIL_IN=0x3e", path), "registers: rbx r12}");
}

static void stops_that_were_not_walked_fail_every_report_and_hide_no_later_fault(void **state)
{
    const char *path =
        scratch_write("a.yaml", "arch: x86_64\nfunctions:\n  main: {calls: [spin, b]}\n"
                                "  spin: {asm: 'mov $600, %ecx; 1: dec %ecx; jnz 1b; ret'}\n"
                                "  b: {calls: c}\n  c: {}\n");
    const char *base = scratch_path("loop");
    scratch_write("known.yaml", "");
    struct outcome outcome = check(
        "DIE_AT_DEPTH=3 WRONG_PC_IN=8",
        formatted("%s --update-baseline --tap --json %s.json --junit %s.xml", path, base, base));
    assert_regression(outcome, "not ok 1 - ");
    assert_lacks(outcome.out, "TODO");
    assert_contains(outcome.out, "more were not walked");
    assert_contains(read_whole_file(scratch_path("known.yaml"), NULL),
                    "in: main, diagnosis: frame invented");
    assert_contains(read_whole_file(formatted("%s.xml", base), NULL),
                    "stops were not walked\" type=\"fail\"");
    // The first release called such a case `xfail`.
    assert_status(run_shell("sed -i 's/\"fail\"/\"xfail\"/' %s.json && " TRUESTACK " merge %s.json",
                            base, base),
                  1);
}

static void every_report_says_what_was_judged(void **state)
{
    const char *base = scratch_path("judged");
    const char *path = scratch_write("a.yaml", CHAIN);
    // Five callers have six registers each.
    const char *line = "judged [pc sp registers] at 1 stop, in 6 frames; registers: 28 recovered, "
                       "2 lost, 0 could not be judged\n";
    const char *faults = "LOSE=" R12 " LOSE_IN=6";
    assert_contains(
        run_with(faults, formatted("%s --json %s.json --junit %s.xml", path, base, base)).out,
        line);
    assert_contains(read_whole_file(formatted("%s.xml", base), NULL), line);
    assert_contains(read_whole_file(formatted("%s.json", base), NULL), "\"loses\": \"r12\"");
    assert_contains(run_shell(TRUESTACK " merge --tap %s.json", base).out, line);
    assert_contains(run_with("UNDECLARE=3", path).out, "judged [pc] at 1 stop, in 6 frames\n");
}

static void a_register_that_a_callee_never_gives_back_is_counted_as_not_judged(void **state)
{
    const char *path = scratch_write(
        "a.yaml", "arch: x86_64\nstop: leaf\nfunctions:\n  main: {calls: f}\n"
                  "  f: {asm: 'push %rax; .cfi_adjust_cfa_offset 8; inc %r12; call leaf; "
                  "mov $60, %eax; xor %edi, %edi; syscall'}\n  leaf: {frame: leaf}\n");
    json_t *test = case_of(run_truestack("run %s --max-stops 1", path), NULL, NULL, NULL);
    assert_string_equal(string_at(test, "status"), "pass");
    // In main and in the root.
    assert_int_equal(number_at(test, "unjudged_registers"), 2);
    assert_int_equal(number_at(test, "recovered_registers"), 3 * 6 - 2);
}

static void less_than_the_baseline_has_on_record_is_a_regression(void **state)
{
    static const struct {
        const char *faults;
        const char *words;
    } regressions[] = {
        {"LOSE=" R12_TO_R15 " LOSE_IN=0x3e ARCHES=x86_64", "it now loses [r12 r13 r14 r15]"},
        {"UNDECLARE=3", "it no longer reports [sp registers]"},
        {"UNREAD=2", "it no longer reads [debug_frame]"},
        {"HABITS=2", "it now hides [trampolines]"},
        {"ARCHES=x86_64", "it is now unsupported"},
        {"WITHOUT=leaf", "it now goes without [leaf]"},
    };
    const char *path =
        scratch_write("a.yaml", "functions:\n  main: {calls: f}\n  f: {frame: leaf}\n");
    for (size_t i = 0; i < COUNT_OF(regressions); i++) {
        recorded("", path);
        assert_regression(check(regressions[i].faults, path), regressions[i].words);
        updated(regressions[i].faults, path);
        assert_status(check(regressions[i].faults, path), 0);
        assert_status(check("", path), 0);
    }
    recorded("", path);
    assert_regression(check("UNDECLARE=2", formatted("%s --stop f", path)), "no longer reports");
}

static void losing_a_register_more_often_is_a_regression_while_the_program_is_the_same(void **state)
{
    const char *path = scratch_write("a.yaml", CHAIN);
    recorded("LOSE=" R12 " LOSE_IN=2", path);
    assert_regression(check("LOSE=" R12 " LOSE_IN=6", path), "recovers 28 registers, not 29");
    scratch_write("a.yaml", "arch: x86_64\nstop: f\nfunctions:\n  main: {calls: f}\n  f: {}\n");
    assert_status(check("LOSE=" R12 " LOSE_IN=2", path), 0);
}

static void what_is_lost_when_each_read_fails_in_turn_is_not_held_to_the_record(void **state)
{
    const char *path = scratch_write("a.yaml", CHAIN "damage: {unreadable: every}\n");
    recorded("LOSE=" R12 " LOSE_IN=2", path);
    assert_status(check("LOSE=" R12_TO_R15 " LOSE_IN=6", path), 0);
    assert_regression(check("UNDECLARE=2", path), "no longer reports");
}

static void the_record_is_the_same_from_shards_and_holds_for_any_subset(void **state)
{
    const char *whole = recorded("", "truestack::basics");
    assert_contains(whole,
                    "judged:\n- unwinder: mine\n  arch: [x86_64, aarch64, sparcv9, riscv64, arm]\n"
                    "  reads: eh_frame debug_frame\n"
                    "  reports: pc sp registers\n  scenarios:\n  - truestack::basics/");
    assert_string_equal(updated("", "truestack::basics/one-function.yaml --arch sparcv9"), whole);
    recorded("", "truestack::basics --shard 2/2 --arch aarch64");
    assert_status(check("", "truestack::basics"), 0);
    updated("", "truestack::basics --shard 1/2");
    assert_string_equal(updated("", "truestack::basics --shard 2/2"), whole);
}

static void a_baseline_with_no_record_works_and_gains_one(void **state)
{
    const char *path = scratch_write("a.yaml", CHAIN);
    const char *old = "# Mine.\r\nformat: 1\r\nknown:\r\n  - {scenario: a.yaml, unwinder: mine, "
                      "in: e}  # Soon.\r\n";
    scratch_write("known.yaml", old);
    struct outcome outcome = check("WRONG_PC_IN=2", path);
    assert_status(outcome, 0);
    assert_contains(outcome.out, "no record of what was judged");
    const char *text = updated("WRONG_PC_IN=2", path);
    assert_memory_equal(text, old, strlen(old));
    assert_contains(text, "  scenarios:\r\n  - a.yaml\r\n");
}

static void comments_in_the_record_stay(void **state)
{
    const char *path = scratch_write("a.yaml", CHAIN);
    scratch_write("known.yaml",
                  "format: 1\njudged:  # Ours.\n  - unwinder: mine\n    arch: x86_64\n"
                  "    reports: pc  # For now.\n    scenarios:\n      # The main one.\n"
                  "      - a.yaml  # Keep.\n      - 'b #2.yaml'\n# Faults.\nknown:\n");
    assert_string_equal(
        updated("", path),
        "format: 1\njudged:  # Ours.\n"
        "- unwinder: mine\n  arch: x86_64\n  reports: pc  # For now.\n  scenarios:\n  - 'b "
        "#2.yaml'\n"
        "- unwinder: mine\n  arch: x86_64\n  reads: eh_frame debug_frame\n"
        "  reports: pc sp registers\n  scenarios:\n"
        "      # The main one.\n  - a.yaml  # Keep.\n# Faults.\nknown:\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_of_a_walk_is_a_finding_unless_it_may_follow_from_another),
        cmocka_unit_test(a_wrong_register_that_the_next_step_needs_is_one_finding),
        cmocka_unit_test(a_wrong_sp_that_finds_the_right_pc_in_a_recursion_is_one_finding),
        cmocka_unit_test(a_recursion_counts_each_stop_once),
        cmocka_unit_test(a_known_wrong_register_hides_no_other_fault),
        cmocka_unit_test(stops_that_were_not_walked_fail_every_report_and_hide_no_later_fault),
        cmocka_unit_test(every_report_says_what_was_judged),
        cmocka_unit_test(a_register_that_a_callee_never_gives_back_is_counted_as_not_judged),
        cmocka_unit_test(less_than_the_baseline_has_on_record_is_a_regression),
        cmocka_unit_test(
            losing_a_register_more_often_is_a_regression_while_the_program_is_the_same),
        cmocka_unit_test(what_is_lost_when_each_read_fails_in_turn_is_not_held_to_the_record),
        cmocka_unit_test(the_record_is_the_same_from_shards_and_holds_for_any_subset),
        cmocka_unit_test(a_baseline_with_no_record_works_and_gains_one),
        cmocka_unit_test(comments_in_the_record_stay),
    };
    return cmocka_run_group_tests(tests, build_plugin, NULL);
}
