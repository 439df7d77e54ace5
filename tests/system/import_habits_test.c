/* Imported cores, for unwinders that follow raw pointers or hide frames. */
#include "helpers/cores.h"
#include "helpers/guest.h"
#include "helpers/probe.h"

static const char *core_of(const char *scenario, const char *stop)
{
    return exported("'%s' --arch x86_64 --stop %s", scratch_write("source.yaml", scenario), stop);
}

static const char *chain_core(void)
{
    return core_of("functions: {main: {calls: middle}, middle: {calls: inner}, inner: {}}\n",
                   "inner.body");
}

static struct run run_in(const char *folder, const char *options)
{
    return run_truestack("run '%s/s.yaml' %s", folder, options);
}

static void a_walker_of_raw_pointers_confirms_a_cores_frames_and_passes_on_it(void **state)
{
    const char *folder = chain_core();
    assert_status(import_in(folder, "-u mapped"), 0);
    assert_string_equal(expected_pcs(formatted("%s/s.yaml", folder)), true_pcs(folder));
    assert_contains(in_folder(folder, "tr -d ' \\n' <s.yaml").out, "agreed_by:[cfi,mapped]");
    assert_every_walk_exact(run_in(folder, "-u mapped"));
}

static void a_core_keeps_no_more_for_raw_pointers_than_for_the_same_reads_by_callback(void **state)
{
    const char *folder = chain_core();
    const char *memory = "sed -n '/^  memory:/,$p' s.yaml";
    assert_status(import_in(folder, "-u fp"), 0);
    const char *by_callback = in_folder(folder, memory).out;
    assert_contains(by_callback, "0x");
    assert_status(import_in(folder, "--force -u mapped"), 0);
    assert_string_equal(in_folder(folder, memory).out, by_callback);
}

static void a_raw_read_of_what_was_dropped_is_an_error_whose_command_cures_it(void **state)
{
    const char *folder = chain_core();
    const char *plugin = build_plugin("tests/programs/pointer_plugin.c");
    const char *const moments[] = {"top", "0x7feffff000"};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        const char *option = formatted("-u %s:%s", plugin, moments[i]);
        const char *run = formatted("truestack run s.yaml --expect safe %s", option);
        assert_status(import_in(folder, formatted("--force -u %s", plugin)), 0);
        struct outcome outcome = in_folder(folder, run);
        assert_status(outcome, 2);
        assert_contains(outcome.err, " read 4 bytes at 0x");
        assert_status(follow_advice(folder, outcome.err, ""), 0);
        assert_status(in_folder(folder, run), 0);
    }
    struct run wild = run_in(folder, formatted("-u %s:null", plugin));
    assert_int_equal(verdict_count(case_of(wild, NULL, NULL, NULL), "crash"), 1);
}

static void a_damaged_core_faults_into_the_walkers_own_handler(void **state)
{
    const char *folder = chain_core();
    assert_status(import_in(folder, "-u mapped"), 0);
    assert_status(in_folder(folder, "echo 'damage: {cut: 0}' >>s.yaml"), 0);
    struct run run = run_in(folder, "-u mapped --expect exact");
    assert_int_equal(verdict_count(case_of(run, NULL, NULL, NULL), "gave_up"), 1);
}

static void a_walker_that_hides_frames_is_judged_on_the_rest_of_a_core(void **state)
{
    const char *folder =
        exported("scenarios/hotspot/native-and-back.yaml --arch x86_64 --stop new_instance.body");
    assert_status(import_in(folder, "-u hotspot:java"), 0);
    assert_string_equal(expected_pcs(formatted("%s/s.yaml", folder)), true_pcs(folder));
    assert_every_walk_exact(run_in(folder, "-u hotspot:java"));

    assert_status(in_folder(folder, "sed -i '0,/bci: [0-9]*/s//bci: 77/' s.yaml"), 0);
    assert_status(run_in(folder, "-u hotspot:java").outcome, 1);
}

static void a_walker_that_hides_frames_is_unsupported_if_nobody_told_their_kinds(void **state)
{
    const char *folder =
        exported("scenarios/hotspot/native-and-back.yaml --arch x86_64 --stop new_instance.body");
    assert_status(import_in(folder, "-u cfi"), 0);
    assert_string_equal(
        string_at(case_of(run_in(folder, "-u hotspot:java"), NULL, NULL, NULL), "status"),
        "unsupported");
    assert_contains(import_in(folder, "--force --trust hotspot:java").err,
                    "cannot be the expected ones");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walker_of_raw_pointers_confirms_a_cores_frames_and_passes_on_it),
        cmocka_unit_test(a_core_keeps_no_more_for_raw_pointers_than_for_the_same_reads_by_callback),
        cmocka_unit_test(a_raw_read_of_what_was_dropped_is_an_error_whose_command_cures_it),
        cmocka_unit_test(a_damaged_core_faults_into_the_walkers_own_handler),
        cmocka_unit_test(a_walker_that_hides_frames_is_judged_on_the_rest_of_a_core),
        cmocka_unit_test(a_walker_that_hides_frames_is_unsupported_if_nobody_told_their_kinds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
