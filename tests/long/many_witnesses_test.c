/* system/witness_test.c, on thousands of programs. */
#include "helpers/test.h"

enum {
    SECONDS = 1800,
};

static void the_truth_is_the_chain_that_each_program_states(void **state)
{
    allow_commands(SECONDS);
    assert_status(
        run_shell("echo x86_64 0 2048 aarch64 0 2048 riscv64 0 2048 sparcv9 0 2048 arm 0 2048 | "
                  "xargs -n 3 -P 4 '" BUILD_DIR "/tests/witness_test'"),
        0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_truth_is_the_chain_that_each_program_states),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
