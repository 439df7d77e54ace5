/* A short run of ci/fuzz-parsers. */
#include "helpers/test.h"

enum {
    /** It builds everything again, with sanitizers. */
    TIME_LIMIT = 1200
};

static void afl_finds_no_crash_leak_or_hang_in_the_parsers(void **state)
{
    struct outcome outcome =
        run_shell("TRUESTACK_AFL_TREE=" BUILD_DIR "/afl-parsers ci/fuzz-parsers 10");
    assert_status(outcome, 0);
    assert_contains(outcome.out, "\nscenario: ");
    assert_contains(outcome.out, "\nelf: ");
    assert_contains(outcome.out, "\ncore: ");
    assert_contains(outcome.out, "\npe: ");
    assert_contains(outcome.out, "\nwin64: ");
    assert_contains(outcome.out, "\nobject: ");
    assert_contains(outcome.out, "\nwalkers: ");
    assert_lacks(outcome.out, ": 0 runs");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(afl_finds_no_crash_leak_or_hang_in_the_parsers),
    };
    allow_commands(TIME_LIMIT);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
