/* Findings grouped by cause, in every report, and `--blame`. */
#include "helpers/guest.h"
#include "helpers/report.h"

#include <stdlib.h>
#include <string.h>

#define SIGNALS "scenarios/signals/every-instruction.yaml scenarios/signals/nested.yaml"

static json_t *group_at(struct run run, size_t index)
{
    return json_array_get(json_object_get(run.json, "groups"), index);
}

static size_t group_count(struct run run)
{
    return json_array_size(json_object_get(run.json, "groups"));
}

static json_t *example_case(struct run run, json_t *group)
{
    return json_array_get(json_object_get(run.json, "cases"),
                          (size_t)number_at(json_object_get(group, "example"), "case"));
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

/** The table of `careless` is wrong, and `bare` has none. */
static const char *faulty_tables(void)
{
    return scratch_write("tables.yaml", "arch: x86_64\n"
                                        "functions:\n"
                                        "  main: {calls: [bare, careless]}\n"
                                        "  bare: {frame: sp, size: 64, unwind_info: none}\n"
                                        "  careless: {frame: sp, size: 64, unwind_info: body}\n");
}

static void one_fault_is_one_group_and_is_explained_once(void **state)
{
    struct run run = run_truestack("run scenarios/basics " SIGNALS " -u broken:wrong-sp");
    assert_status(run.outcome, 1);
    assert_int_equal(group_count(run), 1);
    assert_int_equal(occurrences(run.outcome.out, "   replay: "), 1);
    json_t *group = group_at(run, 0);
    json_int_t findings = 0;
    json_int_t cases = 0;
    json_int_t fewest_stops = INT32_MAX;
    size_t i = 0;
    json_t *each = NULL;
    json_array_foreach(json_object_get(run.json, "cases"), i, each)
    {
        json_t *own = json_object_get(each, "findings");
        findings += (json_int_t)json_array_size(own);
        if (json_array_size(own) == 0)
            continue;
        cases++;
        assert_int_equal(number_at(json_array_get(own, 0), "group"), 1);
        if (number_at(each, "stops") < fewest_stops)
            fewest_stops = number_at(each, "stops");
    }
    assert_true(cases > 20);
    assert_int_equal(number_at(group, "findings"), findings);
    assert_int_equal(number_at(group, "cases"), cases);
    assert_int_equal(number_at(example_case(run, group), "stops"), fewest_stops);
    assert_int_equal(occurrences(run.outcome.out, "FAIL "), cases);
    assert_contains(run.outcome.out,
                    formatted("\nblame: the unwinder for %lld findings of 1 cause\n", findings));
}

/** Each of these scenarios was written for another fault, found in the library's source. */
static void separate_faults_of_a_real_unwinder_stay_apart(void **state)
{
    struct run run = run_truestack(
        "run scenarios/unwinders/libdw-deref-size.yaml scenarios/unwinders/libdw-signature.yaml "
        "scenarios/unwinders/libdw-sparc-leaf.yaml "
        "scenarios/unwinders/libdw-sparc-live-window.yaml "
        "scenarios/unwinders/libdw-vector-length.yaml scenarios/unwinders/libdw-cycle.yaml "
        "scenarios/unwinders/libdw-unreadable-return-address.yaml "
        "scenarios/dialects/aligned-personality.yaml -u libdw");
    assert_int_equal(group_count(run), 8);
    for (size_t i = 0; i < group_count(run); i++)
        for (size_t j = 0; j < i; j++)
            assert_string_not_equal(string_at(example_case(run, group_at(run, i)), "scenario"),
                                    string_at(example_case(run, group_at(run, j)), "scenario"));
}

/** libdw guesses in the start files, which have no tables, and each module has a copy of them. */
static void the_start_files_of_all_modules_are_one_cause(void **state)
{
    const char *library = scratch_path("libone.so");
    const char *program = scratch_path("linked");
    assert_status(run_shell("cc -shared -fPIC %s -o %s && cc %s %s -o %s",
                            scratch_write("one.c", "int one(void) { return 0; }\n"), library,
                            scratch_write("main.c", "int one(void); int main() { return one(); }"),
                            library, program),
                  0);
    struct run run = run_truestack("run %s -u libdw --from main --stop first --module linked "
                                   "--module libone",
                                   program);
    const char *findings = json_dumps(case_of(run, NULL, NULL, NULL), JSON_COMPACT);
    assert_int_equal(occurrences(findings, "\"function\":\"deregister_tm_clones"), 2);
    assert_contains(findings, "\"library\":\"libone.so\"");
    assert_int_equal(group_count(run), 1);
    assert_contains(string_at(group_at(run, 0), "traits"), "start_up_code");
    free((void *)findings);
}

static const char *order_of(struct run run)
{
    const char *order = "";
    for (size_t i = 0; i < group_count(run); i++)
        order = formatted("%s%s/%s ", order, string_at(group_at(run, i), "verdict"),
                          string_at(group_at(run, i), "blame"));
    return order;
}

static const char *recursion(void)
{
    return scratch_write("recursion.yaml", "arch: x86_64\n"
                                           "functions:\n"
                                           "  main: {calls: f}\n"
                                           "  f: {recurse: 2}\n");
}

static struct run run_with_faults(const char *faults, const char *arguments)
{
    static const char *plugin;
    if (!plugin)
        plugin = build_plugin("-g -DREFERENCE='\"" BUILD_DIR "/unwinders/cfi.so\"' "
                              "tests/programs/chosen_faults_plugin.c");
    setenv("FAULTS", faults, 1);
    return run_truestack("run %s -u %s", arguments, plugin);
}

static void the_worst_comes_first(void **state)
{
    const char *large = scratch_write("large.yaml", "arch: x86_64\n"
                                                    "functions: {main: {size: 8192}}\n");
    struct run run =
        run_with_faults("abort large", formatted("%s %s %s", faulty_tables(), large, recursion()));
    assert_string_equal(order_of(run),
                        "crash/unwinder wrong/unwinder wrong/metadata gave_up/missing ");
    assert_contains(run.outcome.out, "CAUSE 1: died (crash); blame: the unwinder\n");
    assert_contains(run.outcome.out, "; blame: the program's lack of tables\n");
}

static void a_crash_is_placed_in_the_unwinders_source(void **state)
{
    struct run run = run_with_faults("abort", recursion());
    struct outcome line =
        run_shell("grep -n '^ *abort();' tests/programs/chosen_faults_plugin.c | tr -dc 0-9");
    const char *site =
        string_at(finding_of(case_of(run, NULL, NULL, NULL), "f", "died"), "crash_site");
    assert_contains(site, "report_with_faults+0x");
    assert_contains(site, formatted("tests/programs/chosen_faults_plugin.c:%s)", line.out));
    assert_contains(run.outcome.out,
                    formatted("It was killed by SIGABRT.\n   It crashed at %s.\n", site));
}

static void blame_chooses_what_fails_and_counts_the_rest(void **state)
{
    struct run run = run_truestack("run %s --blame unwinder", faulty_tables());
    assert_status(run.outcome, 0);
    assert_string_equal(string_at(case_of(run, NULL, NULL, NULL), "status"), "xfail");
    assert_true(json_is_true(
        json_object_get(finding_of(case_of(run, NULL, NULL, NULL), "bare", NULL), "ignored")));
    assert_contains(run.outcome.out, "left out by --blame: the program's tables for ");
    assert_contains(run.outcome.out, "; the program's lack of tables for 1 finding of 1 cause\n");
    assert_lacks(run.outcome.out, "CAUSE");

    run = run_truestack("run %s --blame unwinder,missing", faulty_tables());
    assert_status(run.outcome, 1);
    assert_string_equal(order_of(run), "gave_up/missing wrong/metadata ");
    assert_int_equal(occurrences(run.outcome.out, "CAUSE"), 1);

    const char *wrong = "run scenarios/basics/three-frames.yaml -u broken:wrong-sp --blame";
    assert_status(run_truestack("%s unwinder", wrong).outcome, 1);
    assert_status(run_truestack("%s metadata,missing", wrong).outcome, 0);
    assert_status(run_shell(TRUESTACK " %s nobody", wrong), 2);
    assert_status(run_shell(TRUESTACK " %s ''", wrong), 2);
}

static void every_report_has_the_groups_and_so_has_a_merge(void **state)
{
    const char *options =
        formatted("%s scenarios/basics --arch x86_64 -u broken:wrong-sp", faulty_tables());
    const char *junit = scratch_path("report.xml");
    struct run whole = run_truestack("run %s --junit %s", options, junit);
    const char *heading = "CAUSE 1: wrong sp (wrong); blame: the unwinder\n";
    assert_contains(whole.outcome.out, heading);
    assert_contains(read_whole_file(junit, NULL), formatted("<system-out>%s", heading));
    assert_contains(read_whole_file(junit, NULL), "wrong sp (wrong); cause 1\"");
    assert_contains(run_shell(TRUESTACK " run %s --tap", options).out, formatted("# %s", heading));

    const char *parts[] = {scratch_path("1.json"), scratch_path("2.json")};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        run_shell(TRUESTACK " run %s --shard %zu/2 --json %s", options, i + 1, parts[i]);
    struct run merged = run_truestack("merge %s %s", parts[1], parts[0]);
    assert_string_equal(merged.outcome.out, whole.outcome.out);
    assert_true(json_equal(merged.json, whole.json));

    run_shell(TRUESTACK " run %s --shard 2/2 --blame missing --json %s", options, parts[1]);
    assert_status(run_shell(TRUESTACK " merge %s %s", parts[0], parts[1]), 2);
}

static void the_list_fits_two_screens_until_more_is_asked_for(void **state)
{
    const char *brief = run_shell(TRUESTACK " list").out;
    assert_in_range(occurrences(brief, "\n"), 20, 60);
    assert_lacks(brief, "broken:wrong-sp");
    assert_contains(brief, " noreturn_call ");
    assert_lacks(brief, "advance_loc1");
    const char *whole = run_shell(TRUESTACK " list -v").out;
    assert_contains(whole, "\n  broken:wrong-sp ");
    assert_contains(whole, "\n  advance_loc1\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_fault_is_one_group_and_is_explained_once),
        cmocka_unit_test(separate_faults_of_a_real_unwinder_stay_apart),
        cmocka_unit_test(the_start_files_of_all_modules_are_one_cause),
        cmocka_unit_test(the_worst_comes_first),
        cmocka_unit_test(a_crash_is_placed_in_the_unwinders_source),
        cmocka_unit_test(blame_chooses_what_fails_and_counts_the_rest),
        cmocka_unit_test(every_report_has_the_groups_and_so_has_a_merge),
        cmocka_unit_test(the_list_fits_two_screens_until_more_is_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
