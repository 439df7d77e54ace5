/* A limit of the machine is an error that names it, and never a finding. */
#include "helpers/guest.h"

#define ONE_STOP                                                                                   \
    "scenarios/basics/frame-pointer-chain.yaml --arch x86_64 --stop middle.body --max-stops 1"

static struct outcome run_within(const char *limit, const char *unwinder)
{
    return run_shell("ulimit %s; " TRUESTACK " run " ONE_STOP " -u '%s'", limit, unwinder);
}

static void assert_names(struct outcome outcome, const char *limit)
{
    assert_status(outcome, 2);
    assert_contains(outcome.err, formatted("(ulimit %.2s)", limit));
    assert_lacks(outcome.out, "FAIL");
}

static void each_number_of_descriptors_gives_a_pass_or_names_the_limit(void **state)
{
    static const char *const unwinders[] = {
        "cfi", "libdw", "exec:/usr/bin/python3 -S unwinders/example/example.py"};
    for (size_t i = 0; i < COUNT_OF(unwinders); i++) {
        int count = 5;
        for (struct outcome outcome;
             (outcome = run_within(formatted("-n %d", count), unwinders[i])).status != 0; count++)
            assert_names(outcome, "-n");
        assert_in_range(count, 6, 40);
    }
}

static void a_low_limit_on_file_size_is_named(void **state)
{
    assert_names(run_within("-f 1", "libdw"), "-f");
}

static void a_plugin_that_gives_up_for_want_of_descriptors_is_not_judged(void **state)
{
    const char *plugin = build_plugin("tests/programs/needy_plugin.c");
    assert_names(run_within("-n 64", formatted("%s:descriptors", plugin)), "-n");
    assert_status(run_within("-n 256", formatted("%s:descriptors", plugin)), 1);
}

static void an_unwinders_own_exit_status_or_signal_is_never_taken_for_a_shortage(void **state)
{
    const char *plugin = build_plugin("tests/programs/ending_plugin.c");
    static const char *const endings[][2] = {
        {"231", "exited with status 231"}, {"236", "exited with status 236"}, {"-24", "SIGXCPU"}};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct outcome outcome = run_within("-c 0", formatted("%s:%s", plugin, endings[i][0]));
        assert_status(outcome, 1);
        assert_contains(outcome.out, endings[i][1]);
    }
    assert_contains(run_within("-c 0", "exec:exit 231").err, "exited with status 231");
    assert_lacks(run_within("-c 0", "exec:exit 152").err, "ran out");
}

#ifndef __SANITIZE_ADDRESS__ // ASan reserves terabytes of addresses.
static void too_little_memory_is_named_whoever_runs_out(void **state)
{
    const char *plugin = build_plugin("tests/programs/needy_plugin.c");
    assert_names(run_within("-v 600000", "cfi"), "-v");
    assert_names(run_within("-v 1200000", "cfi"), "-v");
    assert_names(run_within("-v 2000000", "libgcc"), "-v");
    assert_names(run_within("-v 2000000", formatted("%s:memory", plugin)), "-v");
}

static void a_crash_that_has_nothing_to_do_with_memory_stays_a_finding(void **state)
{
    assert_status(run_within("-v 2000000", "broken:segfault-always"), 1);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_number_of_descriptors_gives_a_pass_or_names_the_limit),
        cmocka_unit_test(a_low_limit_on_file_size_is_named),
        cmocka_unit_test(a_plugin_that_gives_up_for_want_of_descriptors_is_not_judged),
        cmocka_unit_test(an_unwinders_own_exit_status_or_signal_is_never_taken_for_a_shortage),
#ifndef __SANITIZE_ADDRESS__
        cmocka_unit_test(too_little_memory_is_named_whoever_runs_out),
        cmocka_unit_test(a_crash_that_has_nothing_to_do_with_memory_stays_a_finding),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
