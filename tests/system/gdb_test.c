/* gdb as an unwinder. tests/long checks it on every bundled scenario. */
#include "helpers/probe.h"

static void gdb_recovers_every_pc_sp_and_register_on_every_architecture(void **state)
{
    struct run run =
        run_truestack("run scenarios/basics/saved-registers.yaml --expect full -u gdb");
    static const char *const sound[] = {"x86_64", "aarch64", "riscv64"};
    for (size_t i = 0; i < COUNT_OF(sound); i++) {
        json_t *result = case_of(run, NULL, sound[i], NULL);
        assert_string_equal(string_at(result, "status"), "pass");
        assert_true(verdict_count(result, "exact") > 40);
    }
    // It misses the stack bias until `save` has run: at one stop in each of the three functions.
    json_t *sparc = case_of(run, NULL, "sparcv9", NULL);
    assert_int_equal(json_array_size(json_object_get(sparc, "findings")), 3);
    assert_int_equal(verdict_count(sparc, "exact"), number_at(sparc, "stops") - 3);
    finding_of(sparc, "inner", "stack bias missing");
}

static void gdb_is_given_the_signing_mask_and_the_vector_length(void **state)
{
    assert_every_walk_exact(
        run_truestack("run scenarios/signing/both-keys.yaml "
                      "scenarios/bugs/scalable-frame-under-signal.yaml --arch aarch64 -u gdb"));
}

static void gdb_is_told_of_modules_that_come_and_go(void **state)
{
    assert_every_walk_exact(
        run_truestack("run scenarios/layout/address-reused.yaml --arch x86_64 -u gdb"));
}

static void gdb_sees_windows_that_were_never_spilled(void **state)
{
    assert_every_walk_exact(run_text("arch: sparcv9\nwindows: live\nstop: inner.body\n"
                                     "functions: {main: {calls: inner}, inner: {recurse: 9}}\n",
                                     "-u gdb"));
}

static void gdb_goes_on_after_a_failed_assertion_and_its_text_is_reported(void **state)
{
    const char *starts = scratch_path("starts");
    const char *gdb =
        scratch_write("counted-gdb",
                      formatted("#!/bin/sh\nprintf x >>'%s'\nexec gdb-multiarch \"$@\"\n", starts));
    assert_status(run_shell("chmod +x '%s'", gdb), 0);
    struct run run =
        run_text("arch: sparcv9\nfunctions: {main: {calls: work}, work: {}, handler: {}}\n"
                 "signal: {at: work.body, handler: handler}\nstop: [handler+4, sigreturn+4]\n",
                 formatted("-u 'gdb:%s'", gdb));
    json_t *result = case_of(run, NULL, NULL, NULL);
    json_int_t landings = number_at(result, "stops") / 2;
    assert_int_equal(verdict_count(result, "crash"), landings);
    assert_int_equal(verdict_count(result, "exact"), landings);
    assert_contains(run.outcome.out, "It had an internal error: compute_frame_id: Assertion");
    // To read its declarations, to walk, and to try the finding's replay.
    assert_string_equal(read_whole_file(starts, NULL), "xxx");
}

static void gdb_knows_a_trampoline_with_no_table_by_its_real_name(void **state)
{
    assert_every_walk_exact(
        run_text("arch: x86_64\nfunctions: {main: {}, handler: {}}\n"
                 "signal: {at: main.body, handler: handler, trampoline: none}\n",
                 "-u gdb"));
    assert_every_walk_exact(run_truestack("run scenarios/signals/linux-trampoline.yaml -u gdb"));
}

static void a_gdb_for_one_architecture_is_unsupported_on_the_others(void **state)
{
    struct run run = run_truestack("run scenarios/basics/one-function.yaml -u gdb:gdb");
    assert_status(run.outcome, 0);
    assert_contains(run.outcome.out, "5 cases: 1 pass, 4 unsupported");
}

static void without_gdb_the_error_says_what_to_install(void **state)
{
    struct outcome outcome = run_shell("PATH=/nowhere " TRUESTACK " run scenarios/basics -u gdb");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "install gdb-multiarch");
}

static void the_socket_is_made_in_tmpdir_however_long_its_path(void **state)
{
    const char *folder = scratch_path(formatted("%0120d", 0));
    const char *run = formatted("TMPDIR='%s' " TRUESTACK " run scenarios/basics/one-function.yaml "
                                "--arch x86_64 -u gdb",
                                folder);
    struct outcome outcome = run_shell("%s", run);
    assert_status(outcome, 2);
    assert_contains(outcome.err, folder);
    assert_status(run_shell("mkdir '%s' && %s && rmdir '%s'", folder, run, folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gdb_recovers_every_pc_sp_and_register_on_every_architecture),
        cmocka_unit_test(gdb_is_given_the_signing_mask_and_the_vector_length),
        cmocka_unit_test(gdb_is_told_of_modules_that_come_and_go),
        cmocka_unit_test(gdb_sees_windows_that_were_never_spilled),
        cmocka_unit_test(gdb_goes_on_after_a_failed_assertion_and_its_text_is_reported),
        cmocka_unit_test(gdb_knows_a_trampoline_with_no_table_by_its_real_name),
        cmocka_unit_test(a_gdb_for_one_architecture_is_unsupported_on_the_others),
        cmocka_unit_test(without_gdb_the_error_says_what_to_install),
        cmocka_unit_test(the_socket_is_made_in_tmpdir_however_long_its_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
