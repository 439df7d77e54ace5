/* Statuses, levels, selections and output, as someone at a shell or in CI meets them. */
#include "helpers/guest.h"
#include "helpers/report.h"

#include <stdbool.h>
#include <string.h>

#define THREE_FRAMES "scenarios/basics/three-frames.yaml"
#define RECURSION CORPUS_DIR "/recursion-x86_64-gcc-O2"
#define ESCAPE "\033["

/** main calls middle, with the given keys, which calls leaf. `more` are top-level keys. */
static const char *scenario(const char *middle, const char *more)
{
    return scratch_write("case.yaml", formatted("arch: x86_64\n%s\nfunctions:\n"
                                                "  main: {calls: middle}\n"
                                                "  middle: {calls: leaf, %s}\n"
                                                "  leaf: {frame: leaf}\n",
                                                more, middle));
}

static json_t *assert_outcome(const char *path, const char *options, const char *status,
                              int exit_status)
{
    struct run run = run_truestack("run %s %s", path, options);
    assert_status(run.outcome, exit_status);
    json_t *result = case_of(run, NULL, NULL, NULL);
    assert_string_equal(string_at(result, "status"), status);
    return result;
}

static void known_findings_are_kept_apart_from_new_ones(void **state)
{
    const char *sound = "unwind_info: full";
    const char *lacking = "unwind_info: none";
    const char *known = "known: {in: middle, blame: missing}";
    assert_outcome(scenario(sound, ""), "", "pass", 0);
    assert_outcome(scenario(lacking, ""), "", "fail", 1);
    assert_outcome(scenario(lacking, known), "", "xfail", 0);
    assert_outcome(scenario(sound, known), "", "xpass", 1);
    assert_outcome(scenario(lacking, "known: {in: main}"), "", "fail", 1);
    assert_outcome(scenario(lacking, "known: {in: middle, blame: metadata}"), "", "fail", 1);
    assert_outcome(scenario(sound, "known: {in: middle, unwinder: fp}"), "", "pass", 0);
}

static void an_entry_for_no_unwinder_allows_a_finding_but_not_a_crash(void **state)
{
    const char *path = scenario("size: 8", "stop: middle\nknown: {in: middle}");
    assert_outcome(path, "-u libdw", "pass", 0);
    assert_outcome(path, "-u fp", "xfail", 0);
    assert_outcome(path, "-u broken:segfault-always --max-stops 1", "fail", 1);
}

static void an_entry_that_names_the_unwinder_covers_its_crash(void **state)
{
    const char *path = scenario(
        "size: 8", "stop: middle\nknown: {in: _start, unwinder: 'broken:segfault-always'}");
    assert_outcome(path, "-u broken:segfault-always --max-stops 1", "xfail", 0);
}

static void an_unwinder_or_architecture_that_ran_no_case_is_bad_usage(void **state)
{
    struct run run = run_truestack("run " THREE_FRAMES " -u libunwind");
    assert_status(run.outcome, 0);
    json_t *result = case_of(run, NULL, "sparcv9", NULL);
    assert_string_equal(string_at(result, "status"), "unsupported");
    assert_contains(string_at(result, "reason"), "sparcv9");

    assert_outcome(THREE_FRAMES, "-u libunwind --arch sparcv9", "unsupported", 2);
    assert_outcome(RECURSION, "--arch aarch64", "unsupported", 2);
}

static void bad_usage_exits_with_2_and_says_why(void **state)
{
    static const char *const commands[] = {
        "",
        "rum",
        "run",
        "run docs",
        "run " THREE_FRAMES " --colour",
        "run " THREE_FRAMES " -j 0",
        "run " THREE_FRAMES " --arch vax",
        "run " THREE_FRAMES " --expect luck",
        "run " THREE_FRAMES " --without wings",
        "run " THREE_FRAMES " --from absent",
        "run " THREE_FRAMES " --json docs",
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct outcome outcome = run_shell(TRUESTACK " %s", commands[i]);
        assert_status(outcome, 2);
        assert_true(strlen(outcome.err) > 0);
    }
}

static void each_level_allows_one_more_kind_of_answer(void **state)
{
    static const char *const levels[] = {"full", "exact", "honest", "safe"};
    static const struct {
        const char *unwinder;
        const char *middle;
        size_t first_passed;
    } answers[] = {
        {"cfi", "saves: 2", 0},
        {"broken:loses-registers", "saves: 2", 1},
        {"cfi", "unwind_info: none", 2},
        {"broken:drops-root", "saves: 2", 3},
        {"broken:wrong-sp", "saves: 2", 3},
        {"broken:abort", "saves: 2", 4},
    };
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        for (size_t level = 0; level < COUNT_OF(levels); level++) {
            bool passes = level >= answers[i].first_passed;
            assert_outcome(scenario(answers[i].middle, formatted("expect: %s", levels[level])),
                           formatted("-u %s", answers[i].unwinder), passes ? "pass" : "fail",
                           !passes);
        }
    }
}

static void named_frames_bind_the_truth_and_the_unwinder(void **state)
{
    const char *right = "stop: leaf\nexpect: {frames: [leaf, middle, main, _start]}";
    assert_outcome(scenario("size: 8", right), "", "pass", 0);
    assert_outcome(scenario("size: 8", right), "-u fp", "fail", 1);
    // This is what fp reports, but it is not true.
    const char *wrong = "stop: leaf\nexpect: {frames: [leaf, main, _start]}";
    assert_outcome(scenario("size: 8", wrong), "", "fail", 1);
    assert_outcome(scenario("size: 8", wrong), "-u fp", "fail", 1);
}

static void without_leaves_out_stops_and_counts_them(void **state)
{
    const char *path = scenario("unwind_info: none", "");
    json_t *whole = assert_outcome(path, "", "fail", 1);
    json_t *rest = assert_outcome(path, "--without no_unwind_info", "pass", 0);
    assert_int_equal(number_at(rest, "left_out"), verdict_count(whole, "gave_up"));
    assert_int_equal(number_at(rest, "stops"), verdict_count(whole, "exact"));
}

static void from_and_max_stops_give_a_marked_partial_result(void **state)
{
    json_t *whole = assert_outcome(RECURSION, "", "pass", 0);
    assert_true(json_is_false(json_object_get(whole, "partial")));
    json_t *start = assert_outcome(RECURSION, "--max-stops 10", "pass", 0);
    assert_true(json_is_true(json_object_get(start, "partial")));
    assert_int_equal(number_at(start, "stops"), 10);
    // _start runs two instructions before main.
    json_t *end = assert_outcome(RECURSION, "--from main", "pass", 0);
    assert_true(json_is_true(json_object_get(end, "partial")));
    assert_int_equal(number_at(end, "stops"), number_at(whole, "stops") - 2);
    assert_contains(run_shell(TRUESTACK " run " RECURSION " --max-stops 10").out, "partial");
}

static void the_guests_system_calls_do_not_reach_the_host(void **state)
{
    const char *folder = scratch_path("files");
    assert_status(run_shell("mkdir %s", folder), 0);
    const char *kept = scratch_write("files/kept", "contents");
    for (const char *const *arch = every_arch; *arch; arch++) {
        const char *text =
            formatted("program: %s\nargs: %s\nstop: main+0\n",
                      build_with_glibc(*arch, "tests/programs/touches_files.c"), folder);
        struct run run = run_truestack("run %s", scratch_write("files.yaml", text));
        assert_status(run.outcome, 0);
        assert_lacks(run.outcome.out, "words of the guest");
        assert_lacks(run.outcome.err, "words of the guest");
        assert_string_equal(run_shell("ls %s", folder).out, "kept\n");
        assert_string_equal(read_whole_file(kept, NULL), "contents");
    }
}

static const char *all_output(const char *inputs, int jobs)
{
    const char *json = scratch_path("same.json");
    struct outcome outcome = run_shell(TRUESTACK " run %s -v -j %d --json %s", inputs, jobs, json);
    assert_status(outcome, 1);
    return formatted("%s%s%s", outcome.out, outcome.err, read_whole_file(json, NULL));
}

static void the_same_input_gives_the_same_bytes_at_any_number_of_jobs(void **state)
{
    static const char *const inputs[] = {
        "scenarios/tables -u libdw -u fp -u broken:segfault",
        // One case of several traces, and an unwinder whose answers depend on earlier stops.
        CORPUS_DIR "/exception-x86_64-gcc-O2 --max-stops 140000 -u broken:stale-row",
    };
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        const char *first = all_output(inputs[i], 1);
        assert_true(strcmp(first, all_output(inputs[i], 2)) == 0);
        assert_true(strcmp(first, all_output(inputs[i], 2)) == 0);
    }
}

static void show_gives_the_true_frames_an_answer_and_the_code(void **state)
{
    const char *path = scenario("size: 8", "");
    struct outcome frames = run_shell(TRUESTACK " show %s --stop leaf+0 -u fp", path);
    assert_status(frames, 0);
    assert_contains(frames.out, "#0   leaf+0x0");
    assert_contains(frames.out, "#1   middle+");
    assert_contains(frames.out, "#3   _start+");
    assert_contains(frames.out, "fp: wrong, caller skipped");

    struct outcome code = run_shell(TRUESTACK " show %s --stop middle+1 --format code", path);
    assert_status(code, 0);
    assert_contains(code.out, "push rbp");
    assert_contains(code.out, "-> middle+0x1");
    assert_contains(code.out, "cfa=rsp+16");
    assert_status(run_shell(TRUESTACK " show %s --stop absent", path), 2);
}

static void list_names_the_package_that_adds_a_missing_adapter(void **state)
{
    const char *tree = scratch_path("tree");
    const char *hide_libunwind = scratch_write(
        "pkg-config", "#!/bin/sh\ncase $* in *libunwind*) exit 1;; esac\nexec pkg-config \"$@\"\n");
    assert_status(run_shell("chmod +x %s && PKG_CONFIG=%s cmake -B %s && cp " TRUESTACK " %s",
                            hide_libunwind, hide_libunwind, tree, tree),
                  0);
    struct outcome list = run_shell("%s/truestack list", tree);
    assert_status(list, 0);
    assert_contains(list.out, "libunwind-dev");
    struct outcome run = run_shell("%s/truestack run " THREE_FRAMES " -u libunwind", tree);
    assert_status(run, 2);
    assert_contains(run.err, "libunwind-dev");
    assert_lacks(run_shell(TRUESTACK " list").out, "libunwind-dev");
}

static void progress_and_colour_appear_only_on_a_terminal(void **state)
{
    const char *command = TRUESTACK " run scenarios/basics -u fp";
    struct outcome piped = run_shell("%s 2>&1", command);
    assert_lacks(piped.out, ESCAPE);
    assert_lacks(piped.out, "\r");

    const char *on_terminal = formatted("TERM=xterm script -qc '%s' /dev/null", command);
    const char *coloured = run_shell("env -u NO_COLOR %s", on_terminal).out;
    assert_contains(coloured, ESCAPE "0m");
    assert_contains(coloured, "\r" ESCAPE "K");
    assert_lacks(run_shell("NO_COLOR=1 %s", on_terminal).out, ESCAPE "0m");
}

static void version_names_the_libraries_that_are_loaded(void **state)
{
    struct outcome outcome = run_shell(TRUESTACK " --version");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "\nUnicorn 2.");
    const char *soname = run_shell("ldd " TRUESTACK " | grep -o 'libcapstone.so.[0-9]*'").out;
    assert_contains(outcome.out, formatted("\nCapstone %c.", soname[strlen("libcapstone.so.")]));
}

static void help_offers_to_repeat_only_what_may_be(void **state)
{
    static const struct {
        const char *command;
        const char *repeatable;
    } commands[] = {
        {"run", "--arch --stop --module --thread --env --share --without "},
        {"show", "--stop --module --thread --env --share "},
        {"export", "--module --thread --env --share "},
        {"port", "--without "},
        {"reduce", "--arch --stop --module --thread --env --share "},
        {"fuzz", "--arch --without --mode "},
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_string_equal(
            run_shell(TRUESTACK " %s --help | awk '/may be repeated/ { printf \"%%s \", $1 }'",
                      commands[i].command)
                .out,
            commands[i].repeatable);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_offers_to_repeat_only_what_may_be),
        cmocka_unit_test(known_findings_are_kept_apart_from_new_ones),
        cmocka_unit_test(an_entry_for_no_unwinder_allows_a_finding_but_not_a_crash),
        cmocka_unit_test(an_entry_that_names_the_unwinder_covers_its_crash),
        cmocka_unit_test(an_unwinder_or_architecture_that_ran_no_case_is_bad_usage),
        cmocka_unit_test(bad_usage_exits_with_2_and_says_why),
        cmocka_unit_test(each_level_allows_one_more_kind_of_answer),
        cmocka_unit_test(named_frames_bind_the_truth_and_the_unwinder),
        cmocka_unit_test(without_leaves_out_stops_and_counts_them),
        cmocka_unit_test(from_and_max_stops_give_a_marked_partial_result),
        cmocka_unit_test(the_guests_system_calls_do_not_reach_the_host),
        cmocka_unit_test(the_same_input_gives_the_same_bytes_at_any_number_of_jobs),
        cmocka_unit_test(show_gives_the_true_frames_an_answer_and_the_code),
        cmocka_unit_test(list_names_the_package_that_adds_a_missing_adapter),
        cmocka_unit_test(progress_and_colour_appear_only_on_a_terminal),
        cmocka_unit_test(version_names_the_libraries_that_are_loaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
