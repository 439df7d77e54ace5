/* The seeded properties of signals, damage and the slot map, on many more programs. */
#include "helpers/trials.h"

enum {
    FIRST_SEED = 100
};

static void no_alteration_raises_a_false_alarm(void **state)
{
    size_t applied = 0;
    for (uint64_t seed = FIRST_SEED; seed < FIRST_SEED + 300; seed++)
        applied += try_alteration(seed);
    assert_true(applied >= 1500);
}

static void the_reference_is_exact_through_every_signal(void **state)
{
    for (uint64_t seed = FIRST_SEED; seed < FIRST_SEED + 24; seed++)
        try_signals(seed);
}

static void the_reference_is_honest_whatever_is_missing(void **state)
{
    for (uint64_t seed = FIRST_SEED; seed < FIRST_SEED + 24; seed++)
        try_missing_memory(seed);
}

static void slots_are_true_in_random_programs(void **state)
{
    for (uint64_t seed = FIRST_SEED; seed < FIRST_SEED + 100; seed++)
        assert_true(try_slots(scratch_write("random.yaml", random_scenario(seed))) > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_alteration_raises_a_false_alarm),
        cmocka_unit_test(the_reference_is_exact_through_every_signal),
        cmocka_unit_test(the_reference_is_honest_whatever_is_missing),
        cmocka_unit_test(slots_are_true_in_random_programs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
