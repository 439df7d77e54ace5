/* JUnit, as expat reads it; TAP, as Perl's TAP::Parser does; and shards. */
#include "helpers/awkward.h"
#include "helpers/report.h"
#include "support/text.h"

#include <string.h>

#define SOME "scenarios/tables --arch x86_64 --arch sparcv9 -u cfi -u fp"

static json_t *junit_cases(const char *path)
{
    struct outcome parsed = run_shell("python3 tests/helpers/read_junit.py %s", path);
    assert_status(parsed, 0);
    return json_loads(parsed.out, 0, NULL);
}

static void junit_has_each_status_and_keeps_names_as_text(void **state)
{
    const char *path = scratch_path("report.xml");
    assert_status(run_shell(TRUESTACK " run %s --arch x86_64 --junit %s", awkward_folder(), path),
                  2);
    json_t *cases = junit_cases(path);
    // The file that cannot be read has no architecture, and so a suite of its own.
    static const char *const outcomes[] = {"system-out", "system-out", "failure",
                                           "failure",    "skipped",    "error"};
    assert_int_equal(json_array_size(cases), COUNT_OF(outcomes));
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        assert_string_equal(string_at(json_array_get(cases, i), "outcome"), outcomes[i]);
    json_t *failure = json_array_get(cases, 3);
    assert_string_equal(string_at(failure, "name"), scratch_path("awkward/" AWKWARD_FILE));
    assert_string_equal(string_at(failure, "classname"), "cfi.x86_64");
    assert_contains(string_at(failure, "text"), AWKWARD_FUNCTION "+0x0");
    assert_contains(string_at(json_array_get(cases, 1), "text"), "</system-out>?\r & co");
    json_decref(cases);
}

/** What TAP::Parser makes of the output of `truestack ARGUMENTS --tap`. */
static const char *tap_summary(const char *arguments)
{
    struct outcome parsed =
        run_shell(TRUESTACK " %s --tap | perl -MTAP::Parser -e '"
                            "$p = TAP::Parser->new({source => \\*STDIN});"
                            "while ($r = $p->next) { die $r->raw if $r->is_unknown }"
                            "print join(\"; \", map { \"$_ \" . join(\",\", $p->$_) } "
                            "qw(tests_planned failed todo skipped parse_errors))'",
                  arguments);
    assert_status(parsed, 0);
    return parsed.out;
}

static void tap_has_each_status_and_no_name_forges_a_result(void **state)
{
    assert_string_equal(tap_summary(formatted("run %s --arch x86_64", awkward_folder())),
                        "tests_planned 6; failed 3,4,5; todo 2; skipped 6; parse_errors ");
}

static void a_run_of_nothing_fails_in_every_report(void **state)
{
    const char *xml = scratch_path("nothing.xml");
    const char *json = scratch_path("nothing.json");
    assert_contains(tap_summary(formatted("run scenarios/basics/one-function.yaml -u example "
                                          "--arch sparcv9 --junit %s --json %s",
                                          xml, json)),
                    "failed 2;");
    json_t *cases = junit_cases(xml);
    assert_string_equal(string_at(json_array_get(cases, 1), "outcome"), "error");
    json_decref(cases);
    assert_status(run_shell(TRUESTACK " merge %s", json), 2);
}

static void a_replay_with_awkward_names_runs_as_it_is(void **state)
{
    struct run run = run_truestack("run %s --arch x86_64", awkward_folder());
    json_t *finding = finding_of(case_of(run, AWKWARD_FILE, NULL, NULL), AWKWARD_FUNCTION, NULL);
    struct outcome replay = run_shell("%s", string_at(finding, "replay"));
    assert_status(replay, 1);
    assert_contains(replay.out, "1 of 1 stops");
}

static void findings_after_the_thousandth_replay_by_repeating_the_run(void **state)
{
    struct text text = {0};
    text_add(&text, "functions:\n");
    for (int i = 0; i < 1010; i++)
        text_add(&text, "  f%d: {frame: sp, unwind_info: none, tail_call: f%d}\n", i, i + 1);
    const char *path = scratch_write("many.yaml", formatted("%s  f1010:\n", text_string(&text)));
    text_deinit(&text);
    json_t *test = case_of(run_truestack("run %s --arch x86_64", path), NULL, NULL, NULL);
    json_t *findings = json_object_get(test, "findings");
    assert_contains(string_at(json_array_get(findings, 999), "replay"), " --stop ");
    json_t *late = json_array_get(findings, 1000);
    assert_contains(string_at(late, "replay"), " --max-stops ");
    struct outcome replay = run_shell("%s | grep ^FAIL | tail -n 2", string_at(late, "replay"));
    assert_contains(replay.out, formatted(" %s+", string_at(late, "function")));
}

static const char *reports(const char *name)
{
    const char *path = scratch_path(name);
    return formatted("--json %s.json --junit %s.xml --html %s.html >%s.txt", path, path, path,
                     path);
}

static void merged_shards_give_the_bytes_of_the_whole_run(void **state)
{
    assert_status(run_shell(TRUESTACK " run " SOME " -j1 %s", reports("whole")), 1);
    for (int i = 1; i <= 3; i++)
        run_shell(TRUESTACK " run " SOME " -j3 --shard %d/3 %s", i, reports(formatted("%d", i)));
    const char *folder = scratch_path("");
    assert_status(run_shell("cd %s && " TRUESTACK " merge 3.json 1.json 2.json %s", folder,
                            reports("merged")),
                  1);
    assert_status(
        run_shell("cd %s && for x in json xml html txt; do cmp whole.$x merged.$x || exit; done",
                  folder),
        0);
}

static const char *shard(const char *name, const char *options)
{
    const char *path = scratch_path(name);
    assert_status(
        run_shell(TRUESTACK " run scenarios/basics/one-function.yaml --json %s %s", path, options),
        0);
    return path;
}

static void assert_refused(const char *paths, const char *message)
{
    struct outcome outcome = run_shell(TRUESTACK " merge %s", paths);
    assert_status(outcome, 2);
    assert_contains(outcome.err, message);
}

static void merging_refuses_anything_but_one_of_each_shard(void **state)
{
    const char *first = shard("first", "--shard 1/2");
    const char *empty = shard("empty", "--shard 2/2");
    assert_status(run_shell(TRUESTACK " merge %s %s", first, empty), 0);
    assert_refused(first, "shard 2/2 of this run is missing");
    assert_refused(formatted("%s %s %s", first, empty, first), "this is shard 1/2, and so is");
    assert_refused(formatted("%s %s", first, shard("other", "--shard 2/2 --arch aarch64")),
                   "is missing");
    assert_refused(scratch_write("cut", "{\"format\": 1, \"cases\": ["), "this is not JSON");
    assert_refused(scratch_write("odd", "{\"format\": 1, \"cases\": [{\"scenario\": \"a\", "
                                        "\"unwinder\": \"b\", \"status\": \"failed\"}]}"),
                   "case 1 has no valid 'status'");
}

/** Runs shard `index` of 2 on `path`, from a folder of the scratch folder. */
static const char *shard_in(const char *folder, const char *path, int index)
{
    static int count;
    const char *report = scratch_path(formatted("part-%d.json", ++count));
    run_shell("cd %s && " TRUESTACK " run %s --arch x86_64 --max-stops 9 --shard %d/2 --json %s",
              scratch_path(folder), path, index, report);
    return report;
}

static void assert_merged(const char *paths, const char *summary)
{
    struct outcome outcome = run_shell(TRUESTACK " merge %s", paths);
    assert_status(outcome, 0);
    assert_contains(outcome.out, summary);
}

static void runs_are_told_apart_by_more_than_the_names_of_their_files(void **state)
{
    assert_status(
        run_shell(
            "cd %s && mkdir a b c && echo 'functions: {main: {}}' | tee a/s.yaml >c/s.yaml && "
            "echo 'functions: {main: {saves: 1}}' >b/s.yaml && "
            "cp " CORPUS_DIR "/recursion-x86_64-gcc-O0 a/p && cp " CORPUS_DIR
            "/recursion-x86_64-gcc-O2 b/p",
            scratch_path("")),
        0);
    const char *a = shard_in("", "a/s.yaml", 1);
    const char *b = shard_in("", "b/s.yaml", 2);
    const char *moved = shard_in("", "c/s.yaml", 2);
    assert_refused(formatted("%s %s", a, b), "is missing");
    assert_merged(formatted("%s %s %s %s", a, b, moved, shard_in("", "b/s.yaml", 1)), "2 cases");
    assert_refused(formatted("%s %s", shard_in("", "a/p", 1), shard_in("", "b/p", 2)),
                   "is missing");
    assert_refused(formatted("%s %s", shard_in("a", "p", 1), shard_in("b", "p", 2)),
                   "different builds");
    assert_status(run_shell("cd %s && llvm-objcopy --add-section .debug_x=a/s.yaml a/p b/p",
                            scratch_path("")),
                  0);
    assert_merged(formatted("%s %s", shard_in("a", "p", 1), shard_in("b", "p", 2)), "1 case");
}

static void a_shard_from_another_build_or_baseline_is_not_merged(void **state)
{
    const char *plugin = scratch_path("mine.so");
    const char *options = formatted("--arch x86_64 -u %s --baseline %s", plugin,
                                    scratch_write("known.yaml", "format: 1\n"));
    assert_status(run_shell("cp " BUILD_DIR "/unwinders/cfi.so %s", plugin), 0);
    const char *both = formatted("%s %s", shard("one", formatted("%s --shard 1/2", options)),
                                 shard("two", formatted("%s --shard 2/2", options)));
    assert_merged(both, "1 case");
    scratch_write("known.yaml", "format: 1\nknown:\n");
    shard("two", formatted("%s --shard 2/2", options));
    assert_refused(both, "different baselines");
    shard("one", formatted("%s --shard 1/2", options));
    assert_merged(both, "1 case");
    assert_status(run_shell("printf X | dd of=%s bs=1 conv=notrunc seek=$(grep -aboi 'the "
                            "reference' %s | head -n 1 | cut -d: -f1)",
                            plugin, plugin),
                  0);
    shard("two", formatted("%s --shard 2/2", options));
    assert_refused(both, "different builds");
}

static void a_log_that_the_unwinder_writes_is_no_part_of_its_build(void **state)
{
    const char *options = formatted("scenarios/basics --arch x86_64 --expect safe --max-stops 9 "
                                    "-u 'exec:tee -a %s | python3 unwinders/example/example.py'",
                                    scratch_path("asked"));
    assert_merged(formatted("%s %s", shard("one", formatted("%s --shard 1/2", options)),
                            shard("two", formatted("%s --shard 2/2", options))),
                  " pass");
}

static void a_run_that_does_not_finish_leaves_no_earlier_report(void **state)
{
    const char *xml = scratch_path("old.xml");
    const char *const endings[] = {
        "-u ./never-built.so",
        "--no-such-option",
        "--baseline no-such.yaml",
        // The unwinder's first act is to kill the run.
        "-u \"exec:kill -KILL $$\"",
    };
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *json = shard("old", formatted("--junit %s", xml));
        struct outcome outcome =
            run_shell("exec " TRUESTACK " run scenarios/basics %s --json %s --junit %s", endings[i],
                      json, xml);
        assert_int_not_equal(outcome.status, 0);
        assert_string_equal(read_whole_file(xml, NULL), "");
        assert_status(run_shell(TRUESTACK " merge %s", json), 2);
    }
    assert_refused(scratch_path("old"), "did not finish");
}

static void merge_says_an_error_of_every_shard_once(void **state)
{
    const char *report = "{\"format\": 1, \"cases\": [], \"errors\": [\"no room\"]}";
    struct outcome outcome =
        run_shell(TRUESTACK " merge %s %s --tap", scratch_write("a.json", report),
                  scratch_write("b.json", report));
    assert_status(outcome, 2);
    assert_string_equal(outcome.err, "truestack: error: no room\n");
    assert_contains(outcome.out, "not ok 1 - no room\n1..1\n");
}

static void shards_cannot_hide_an_unwinder_that_ran_no_case(void **state)
{
    const char *path = scratch_write("sparc.yaml", "arch: sparcv9\nfunctions: {main: {}}\n");
    for (int i = 1; i <= 2; i++)
        assert_status(run_shell(TRUESTACK " run %s -u cfi -u example --shard %d/2 --json %s.%d",
                                path, i, path, i),
                      0);
    assert_refused(formatted("%s.1 %s.2", path, path), "example ran no case");
    assert_status(run_shell(TRUESTACK " run %s -u example --arch sparcv9 --shard 1/2", path), 2);
    static const char *const bad[] = {"0/2", "3/2", "1", "1/0", "1/2/3", "/"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_contains(run_shell(TRUESTACK " run %s --shard %s", path, bad[i]).err, "is not I/N");
}

static void a_report_that_cannot_be_finished_leaves_the_old_one(void **state)
{
    const char *old = scratch_write("old.html", "old");
    // 16 blocks are room for the job's result, but not for the page.
    struct outcome outcome = run_shell("ulimit -f 16; " TRUESTACK " run %s --html %s --force",
                                       scratch_write("empty.yaml", ""), old);
    assert_contains(outcome.err, "old.html: error: cannot write");
    assert_string_equal(read_whole_file(old, NULL), "old");
    assert_status(run_shell("ls %s.*", old), 2);
}

static void listing_a_function_with_very_many_rows_is_no_hang_of_the_unwinder(void **state)
{
    struct run run = run_truestack("run scenarios/sframe/many-rows.yaml -u sframe --html %s",
                                   scratch_write("rows.html", ""));
    assert_status(run.outcome, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(junit_has_each_status_and_keeps_names_as_text),
        cmocka_unit_test(tap_has_each_status_and_no_name_forges_a_result),
        cmocka_unit_test(a_run_of_nothing_fails_in_every_report),
        cmocka_unit_test(a_replay_with_awkward_names_runs_as_it_is),
        cmocka_unit_test(findings_after_the_thousandth_replay_by_repeating_the_run),
        cmocka_unit_test(merged_shards_give_the_bytes_of_the_whole_run),
        cmocka_unit_test(merging_refuses_anything_but_one_of_each_shard),
        cmocka_unit_test(runs_are_told_apart_by_more_than_the_names_of_their_files),
        cmocka_unit_test(a_shard_from_another_build_or_baseline_is_not_merged),
        cmocka_unit_test(a_log_that_the_unwinder_writes_is_no_part_of_its_build),
        cmocka_unit_test(a_run_that_does_not_finish_leaves_no_earlier_report),
        cmocka_unit_test(merge_says_an_error_of_every_shard_once),
        cmocka_unit_test(shards_cannot_hide_an_unwinder_that_ran_no_case),
        cmocka_unit_test(a_report_that_cannot_be_finished_leaves_the_old_one),
        cmocka_unit_test(listing_a_function_with_very_many_rows_is_no_hang_of_the_unwinder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
