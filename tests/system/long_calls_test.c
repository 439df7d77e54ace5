/* The truth about a call does not depend on how long it lasts. */
#include "helpers/soundness.h"

static struct run run_with_turns(const char *name, int turns)
{
    struct outcome text =
        run_shell("sed s/TURNS/%d/ tests/programs/long_calls/%s.yaml", turns, name);
    assert_status(text, 0);
    return run_truestack("run %s", scratch_write(formatted("%s-%d.yaml", name, turns), text.out));
}

static struct run run_short_and_long(const char *name)
{
    struct run result = run_with_turns(name, 10 * 10000);
    assert_same_findings(run_with_turns(name, 10), result);
    return result;
}

static void a_register_that_is_returned_changed_is_never_judged(void **state)
{
    assert_status(run_short_and_long("returns-register-changed").outcome, 0);
}

static void a_wrong_table_is_found_long_before_the_return(void **state)
{
    json_t *cases = json_object_get(run_short_and_long("undescribed-save").json, "cases");
    assert_true(json_array_size(cases) > 0);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *finding = finding_of(json_array_get(cases, i), "borrow", "wrong register");
        assert_string_equal(string_at(finding, "blame"), "metadata");
    }
}

static void the_chain_that_a_jump_reaches_is_true_long_before_it(void **state)
{
    assert_status(run_short_and_long("late-jump").outcome, 0);
}

static void a_call_that_only_reads_the_pc_never_makes_a_frame(void **state)
{
    assert_status(run_short_and_long("call-that-reads-the-pc").outcome, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_register_that_is_returned_changed_is_never_judged),
        cmocka_unit_test(a_wrong_table_is_found_long_before_the_return),
        cmocka_unit_test(the_chain_that_a_jump_reaches_is_true_long_before_it),
        cmocka_unit_test(a_call_that_only_reads_the_pc_never_makes_a_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
