/* Every seed and kept finding goes through every parser's target. */
#include "helpers/test.h"

#include <stdlib.h>

#define INPUTS "corpus/seeds/*/* scenarios/*/*.yaml corpus/faults/*.yaml"

static void every_target_survives_every_seed(void **state)
{
    static const char *const targets[] = {"scenario", "elf",    "core",   "pe",
                                          "win64",    "object", "walkers"};
    long count = strtol(run_shell("ls " INPUTS " | wc -l").out, NULL, 10);
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        assert_status(run_shell("ls corpus/seeds/%s/*", targets[i]), 0);
        struct outcome outcome = run_shell(BUILD_DIR "/fuzz/fuzz-%s " INPUTS, targets[i]);
        assert_status(outcome, 0);
        assert_contains(outcome.out, formatted("replayed %ld inputs", count));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_target_survives_every_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
