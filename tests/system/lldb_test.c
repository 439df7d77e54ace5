/* lldb as an unwinder. tests/long checks its faults, and its newest version. */
#include "helpers/probe.h"

static void lldb_recovers_every_pc_sp_and_register_where_it_knows_the_architecture(void **state)
{
    struct run run = run_truestack(
        "run scenarios/basics/saved-registers.yaml --stop inner --expect full -u lldb");
    static const char *const known[] = {"x86_64", "aarch64", "arm"};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        json_t *result = case_of(run, NULL, known[i], NULL);
        assert_string_equal(string_at(result, "status"), "pass");
        assert_true(verdict_count(result, "exact") > 5);
    }
    assert_string_equal(string_at(case_of(run, NULL, "sparcv9", NULL), "status"), "unsupported");
}

static void lldb_is_told_of_modules_that_come_and_go(void **state)
{
    assert_every_walk_exact(
        run_truestack("run scenarios/layout/address-reused.yaml --arch x86_64 -u lldb"));
}

static void lldb_starts_where_another_python_comes_first_on_the_path(void **state)
{
    const char *folder = scratch_path("venv");
    struct outcome outcome =
        run_shell("/usr/bin/python3 -m venv --without-pip '%s' && PATH='%s/bin':$PATH " TRUESTACK
                  " run scenarios/basics/one-function.yaml --arch x86_64 --stop main.body -u lldb",
                  folder, folder);
    assert_status(outcome, 0);
}

static void without_lldb_the_error_says_what_to_install(void **state)
{
    struct outcome outcome = run_shell("PATH=/nowhere " TRUESTACK " run scenarios/basics -u lldb");
    assert_status(outcome, 2);
    assert_contains(outcome.err, "install lldb");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lldb_recovers_every_pc_sp_and_register_where_it_knows_the_architecture),
        cmocka_unit_test(lldb_is_told_of_modules_that_come_and_go),
        cmocka_unit_test(lldb_starts_where_another_python_comes_first_on_the_path),
        cmocka_unit_test(without_lldb_the_error_says_what_to_install),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
