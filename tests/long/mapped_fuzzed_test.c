/* Fuzzing plug-ins that ask for mapped memory. */
#include "helpers/afl.h"
#include "helpers/fuzzing.h"

#define BUILD "-shared -fPIC -O1 -D_GNU_SOURCE -I include"

static void fuzzing_shows_each_program_its_own_memory(void **state)
{
    const char *checker = scratch_path("checker.so");
    assert_status(run_shell("cc " BUILD " tests/programs/mapped_plugin.c -o %s", checker), 0);
    struct fuzzing fuzzing = run_fuzz("-u %s --runs 500 --expect safe", checker);
    // The checker always gives up, and --expect does not reach the programs that are damaged.
    assert_status(fuzzing.outcome, 1);
    assert_contains(fuzzing.outcome.out, "stops: 1 finding\n");
    assert_contains(fuzzing.outcome.out, "500 programs");
    assert_lacks(fuzzing.outcome.out, "did not occur again");
    assert_lacks(fuzzing.outcome.out, "crash");
}

static void afl_steers_by_the_coverage_of_a_walker_that_recovers_from_faults(void **state)
{
    const char *plugin = scratch_path("instrumented.so");
    const char *out = scratch_path("steered");
    assert_status(run_shell("afl-clang-fast " BUILD " unwinders/example/mapped.c -o %s", plugin),
                  0);
    // A frame-pointer walker is wrong in every prologue, but it must never crash.
    struct outcome outcome = run_shell(
        TRUESTACK " fuzz --afl -u %s --mode stacks -j 1 --runs 3000 --out %s", plugin, out);
    assert_status(outcome, 1);
    assert_lacks(outcome.out, "(crash");
    assert_lacks(outcome.out, "did not occur again");
    assert_true(afl_statistic(out, 0, "edges_found") > 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fuzzing_shows_each_program_its_own_memory),
        cmocka_unit_test(afl_steers_by_the_coverage_of_a_walker_that_recovers_from_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
