/* No command passes an unwinder that was not seen to unwind, and a sound one passes by any name. */
#include "helpers/guest.h"
#include "helpers/report.h"

#include <string.h>

#define THREE_FRAMES "scenarios/basics/three-frames.yaml"
#define FRAMES_WITH_FP THREE_FRAMES " scenarios/basics/one-function.yaml"

static const char *pretender;

static int build_pretender(void **state)
{
    pretender = build_plugin("-DREFERENCE='\"" BUILD_DIR "/unwinders/cfi.so\"' "
                             "tests/programs/pretending_plugin.c");
    return 0;
}

static void assert_no_pass(struct outcome outcome)
{
    assert_in_range(outcome.status, 1, 2);
    assert_lacks(outcome.out, "100.0%");
}

static void no_way_of_avoiding_the_work_passes_run_port_or_fuzz(void **state)
{
    static const char *const ways[] = {"hides-native", "hides-all",        "gives-up",
                                       "guesses",      "declares-nothing", "refuses"};
    static const char *const commands[] = {
        "run scenarios/basics scenarios/hotspot/compiled.yaml",
        "run scenarios/basics --expect honest",
        "port",
        "fuzz --runs 6 --max-findings 1",
        "fuzz --runs 6 --max-findings 1 --mode intact --expect honest",
        "fuzz --runs 6 --max-findings 1 --mode tables",
    };
    for (size_t i = 0; i < COUNT_OF(ways); i++)
        for (size_t k = 0; k < COUNT_OF(commands); k++)
            assert_no_pass(run_shell(
                TRUESTACK " %s --arch x86_64 -u %s:%s %s", commands[k], pretender, ways[i],
                *commands[k] == 'f' ? formatted("--out %s", scratch_path("findings")) : ""));
}

static void tags_that_leave_only_the_root_make_the_run_an_error_in_every_report(void **state)
{
    const char *junit = scratch_path("report.xml");
    struct outcome outcome =
        run_shell("WITHOUT=fp " TRUESTACK " run " FRAMES_WITH_FP " -u %s:gives-up --junit %s",
                  pretender, junit);
    assert_no_pass(outcome);
    assert_contains(outcome.err, "every stop that has a caller is left out by a tag");
    assert_contains(read_whole_file(junit, NULL), "<error");
    outcome = run_shell("WITHOUT=fp " TRUESTACK " run " FRAMES_WITH_FP " -u %s:gives-up --tap",
                        pretender);
    assert_contains(outcome.out, "not ok");
    assert_no_pass(run_shell("WITHOUT='fp sp leaf signal damage' " TRUESTACK
                             " port --arch x86_64 -u %s:gives-up",
                             pretender));
}

static void shards_that_judged_no_caller_fail_their_merge(void **state)
{
    for (int shard = 1; shard <= 2; shard++)
        assert_status(run_shell("WITHOUT=fp " TRUESTACK " run " FRAMES_WITH_FP
                                " -u %s:gives-up --shard %d/2 --json %s%d.json",
                                pretender, shard, scratch_path("part"), shard),
                      0);
    struct outcome outcome = run_shell(TRUESTACK " merge %s?.json", scratch_path("part"));
    assert_no_pass(outcome);
    assert_contains(outcome.err, "left out by a tag");
}

static void the_outermost_function_alone_passes_only_where_it_is_asked_for(void **state)
{
    assert_status(run_shell(TRUESTACK " run " THREE_FRAMES " --stop _start"), 0);
    struct outcome outcome = run_shell(TRUESTACK " run " THREE_FRAMES " --max-stops 1");
    assert_no_pass(outcome);
    assert_contains(outcome.err, "no stop has a caller");
}

static void only_the_assemblers_of_architectures_under_test_are_needed(void **state)
{
    const char *folder = scratch_path("bin");
    assert_status(
        run_shell("mkdir %s && ln -s \"$(command -v x86_64-linux-gnu-as)\" %s", folder, folder), 0);
    const char *run = formatted("PATH=%s " TRUESTACK " run scenarios/asm/own-cfi.yaml", folder);
    assert_status(run_shell("%s --arch x86_64", run), 0);
    assert_status(run_shell("%s -u libunwind", run), 0);
    struct outcome outcome = run_shell("%s", run);
    assert_status(outcome, 2);
    assert_contains(outcome.err, "binutils-sparc64-linux-gnu");
}

static void a_guest_library_that_was_not_built_is_an_error_in_every_command(void **state)
{
    const char *folder = scratch_path("guest");
    assert_status(run_shell("cp -r " BUILD_DIR "/unwinders/libgcc.guest %s && cd %s && "
                            "rm aarch64.so && echo gcc-aarch64-linux-gnu >aarch64.missing",
                            folder, folder),
                  0);
    const char *commands[] = {"run " THREE_FRAMES, "port --arch aarch64",
                              formatted("fuzz --runs 1 --out %s", scratch_path("none"))};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct outcome outcome = run_shell(TRUESTACK " %s -u guest:%s", commands[i], folder);
        assert_status(outcome, 2);
        assert_contains(outcome.err, "install gcc-aarch64-linux-gnu");
    }
}

static void each_bundled_scenario_with_a_missing_table_catches_an_invented_caller(void **state)
{
    struct run run = run_truestack("run truestack:: --arch x86_64 -u broken:invents-caller");
    json_t *cases = json_object_get(run.json, "cases");
    size_t caught = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *finding = find_finding(json_array_get(cases, i), NULL, "frame invented");
        if (!finding || strcmp(string_at(finding, "blame"), "missing") != 0)
            continue;
        assert_string_equal(string_at(json_array_get(cases, i), "status"), "fail");
        caught++;
    }
    assert_true(caught >= 10);
}

static void a_sound_walker_passes_the_bundled_scenarios_under_any_name(void **state)
{
    assert_status(run_shell(TRUESTACK " run truestack:: -u %s -u hotspot", pretender), 0);
}

static void known_entries_hold_for_a_users_own_build(void **state)
{
    struct run run = run_truestack("run truestack::calls/noreturn-to-next.yaml -u " BUILD_DIR
                                   "/unwinders/libunwind.so:cached --arch x86_64");
    assert_string_equal(string_at(case_of(run, NULL, NULL, NULL), "status"), "xfail");
    run = run_truestack("run " THREE_FRAMES " truestack::unwinders/gdb-sparc-signal-context.yaml "
                        "--arch sparcv9 -u gdb:$(command -v gdb-multiarch)");
    assert_contains(run.outcome.out, "2 cases: 2 xfail");
}

static void a_mended_build_passes_and_a_baseline_records_the_fix(void **state)
{
    const char *scenario = "scenarios/unwinders/libunwind-val-offset.yaml";
    const char *run = formatted("NAME=libunwind " TRUESTACK " run -u %s", pretender);
    const char *baseline = scratch_path("known.yaml");
    assert_status(run_shell("%s %s", run, scenario), 0);
    assert_status(run_shell("%s %s --baseline %s --update-baseline", run, scenario, baseline), 0);
    assert_contains(read_whole_file(baseline, NULL), "fixed: true");
    // An entry in a scenario of one's own can be removed, so it still has to be.
    const char *own =
        scratch_write("own.yaml", read_whole_file(formatted(SOURCE_DIR "/%s", scenario), NULL));
    assert_contains(run_shell("%s %s", run, own).out, "XPASS");
}

static void an_entry_for_a_whole_suite_must_be_narrow(void **state)
{
    assert_status(run_shell("mkdir %s", scratch_path("suite")), 0);
    scratch_write("suite/.truestack-suite", "mine\n");
    const char *scenario = scratch_write("suite/a.yaml", "arch: x86_64\nfunctions: {main: {}}\n");
    scratch_write("suite/.truestack-known",
                  "known: {unwinder: broken:wrong-sp, diagnosis: wrong sp}\n");
    assert_status(run_shell(TRUESTACK " run %s -u cfi -u broken:wrong-sp", scenario), 0);
    assert_status(run_shell(TRUESTACK " run %s -u broken:pc-off-by-one", scenario), 1);
    scratch_write("suite/.truestack-known", "known: {unwinder: broken:wrong-sp}\n");
    assert_contains(run_shell(TRUESTACK " run %s", scenario).err,
                    "needs 'unwinder' and 'diagnosis'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_way_of_avoiding_the_work_passes_run_port_or_fuzz),
        cmocka_unit_test(tags_that_leave_only_the_root_make_the_run_an_error_in_every_report),
        cmocka_unit_test(shards_that_judged_no_caller_fail_their_merge),
        cmocka_unit_test(the_outermost_function_alone_passes_only_where_it_is_asked_for),
        cmocka_unit_test(only_the_assemblers_of_architectures_under_test_are_needed),
        cmocka_unit_test(a_guest_library_that_was_not_built_is_an_error_in_every_command),
        cmocka_unit_test(each_bundled_scenario_with_a_missing_table_catches_an_invented_caller),
        cmocka_unit_test(a_sound_walker_passes_the_bundled_scenarios_under_any_name),
        cmocka_unit_test(known_entries_hold_for_a_users_own_build),
        cmocka_unit_test(a_mended_build_passes_and_a_baseline_records_the_fix),
        cmocka_unit_test(an_entry_for_a_whole_suite_must_be_narrow),
    };
    return cmocka_run_group_tests(tests, build_pretender, NULL);
}
