#include "helpers/test.h"

#include <string.h>
#include <unistd.h>

static const char *busy_scenario(void)
{
    return scratch_write("busy.yaml",
                         "origin: https://example.org/7\n"
                         "modules: {lib: {bias: 0x5500000000}}\n"
                         "stacks: {side: {}}\n"
                         "functions:\n"
                         "  main: {frame: alloca, stack: side, calls: [parse, emit]}\n"
                         "  parse: {size: 5000, saves: 3, recurse: 2, tail_call: scan}\n"
                         "  scan: {module: lib, frame: sp, size: 40, calls: emit}\n"
                         "  emit: {frame: leaf}\n");
}

/** Returns the result, having checked that it fails with `diagnosis`. */
static const char *reduced(const char *path, const char *unwinder, const char *diagnosis)
{
    const char *out = scratch_path("out.yaml");
    assert_status(run_shell(TRUESTACK " reduce %s -u %s --out %s", path, unwinder, out), 0);
    struct outcome run = run_shell(TRUESTACK " run %s -u %s", out, unwinder);
    assert_status(run, 1);
    assert_contains(run.out, diagnosis);
    return read_whole_file(out, NULL);
}

static void the_result_goes_to_standard_output_with_the_users_names(void **state)
{
    struct outcome outcome =
        run_shell(TRUESTACK " reduce %s -u broken:swaps-registers --arch x86_64", busy_scenario());
    assert_status(outcome, 0);
    assert_contains(outcome.out, "broken:swaps-registers");
    assert_contains(outcome.out, "wrong register");
    assert_contains(outcome.out, "origin: https://example.org/7\n"
                                 "arch: x86_64\n"
                                 "functions:\n"
                                 "  parse: {saves: 2}\n"
                                 "stop: parse+");
}

static void a_crash_or_a_hang_at_three_frames_leaves_two_frames_under_the_root(void **state)
{
    assert_contains(reduced(busy_scenario(), "broken:segfault", "died"),
                    "functions:\n  parse: {recurse: 1}\nstop: ");
    assert_contains(reduced(busy_scenario(), "broken:endless-reads", "hang"),
                    "functions:\n  main: {calls: parse}\n  parse: {}\nstop: ");
}

static void a_finding_that_needs_an_earlier_stop_keeps_two(void **state)
{
    const char *yaml = reduced(busy_scenario(), "broken:stale-row", "FAIL");
    assert_contains(yaml, "stop: [");
    assert_lacks(yaml, "modules");
}

static void wrong_hand_written_rules_are_kept_as_they_are(void **state)
{
    const char *path = scratch_write("asm.yaml", "functions:\n"
                                                 "  main: {size: 64, calls: [other, middle]}\n"
                                                 "  other: {saves: 2}\n"
                                                 "  middle:\n"
                                                 "    asm:\n"
                                                 "      aarch64: ret\n"
                                                 "      x86_64: |\n"
                                                 "        push %rbx\n"
                                                 "        .cfi_adjust_cfa_offset 16\n"
                                                 "        pop %rbx\n"
                                                 "        .cfi_adjust_cfa_offset -16\n"
                                                 "        ret\n");
    const char *yaml = reduced(path, "cfi", "blame: the program's tables");
    assert_contains(yaml, "    asm: |\n      push %rbx\n      .cfi_adjust_cfa_offset 16\n");
    assert_lacks(yaml, "other");
    assert_lacks(yaml, "aarch64");
}

static void edits_and_signals_that_do_not_matter_go(void **state)
{
    const char *path = scratch_write("damage.yaml", "arch: x86_64\n"
                                                    "functions:\n"
                                                    "  main: {calls: work}\n"
                                                    "  work: {calls: leaf}\n"
                                                    "  leaf: {}\n"
                                                    "  handler: {}\n"
                                                    "signal: {at: leaf.body, handler: handler}\n"
                                                    "damage:\n"
                                                    "- {withhold: r9}\n"
                                                    "- {set: work.frame_pointer, to: work.fp}\n"
                                                    "- {set: r10, to: 5}\n"
                                                    "stop: handler.body\n");
    const char *yaml = reduced(path, "broken:no-cycle-check", "hang");
    assert_contains(yaml, "damage: {set: ");
    assert_lacks(yaml, "signal");
}

static void a_programs_path_is_right_from_the_outputs_folder(void **state)
{
    const char *folder = scratch_path("work");
    assert_status(run_shell("mkdir -p %s/bin %s/found/new && cd %s && "
                            "cp " CORPUS_DIR "/recursion-x86_64-gcc-O2 bin/app && "
                            "echo 'program: app' > bin/app.yaml && " TRUESTACK
                            " reduce bin/app.yaml -u broken:pc-off-by-one --out found/new/a.yaml",
                            folder, folder, folder),
                  0);
    const char *out = formatted("%s/found/new/a.yaml", folder);
    assert_contains(read_whole_file(out, NULL), "program: ../../bin/app\nstop: ");
    assert_status(run_shell(TRUESTACK " run %s -u broken:pc-off-by-one", out), 1);
}

static void a_scenario_that_does_not_fail_is_refused_and_nothing_is_written(void **state)
{
    const char *out = scratch_path("none.yaml");
    struct outcome passes = run_shell(TRUESTACK " reduce %s -u cfi --out %s", busy_scenario(), out);
    assert_status(passes, 2);
    assert_contains(passes.err, "there is nothing to reduce: cfi has no finding");
    assert_int_not_equal(access(out, F_OK), 0);

    struct outcome known = run_shell(TRUESTACK " reduce scenarios/asm/wrong-cfi.yaml -u cfi");
    assert_status(known, 2);
    assert_contains(known.err, "no new finding");
}

static void an_output_that_cannot_be_written_is_an_error(void **state)
{
    const char *out = scratch_path("absent/a.yaml");
    struct outcome outcome =
        run_shell(TRUESTACK " reduce %s -u broken:one-frame --out %s", busy_scenario(), out);
    assert_status(outcome, 2);
    assert_contains(outcome.err, out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_result_goes_to_standard_output_with_the_users_names),
        cmocka_unit_test(a_crash_or_a_hang_at_three_frames_leaves_two_frames_under_the_root),
        cmocka_unit_test(a_finding_that_needs_an_earlier_stop_keeps_two),
        cmocka_unit_test(wrong_hand_written_rules_are_kept_as_they_are),
        cmocka_unit_test(edits_and_signals_that_do_not_matter_go),
        cmocka_unit_test(a_programs_path_is_right_from_the_outputs_folder),
        cmocka_unit_test(a_scenario_that_does_not_fail_is_refused_and_nothing_is_written),
        cmocka_unit_test(an_output_that_cannot_be_written_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
