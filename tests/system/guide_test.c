/* The commands of the README and the guide print what those pages say. */
#include "helpers/manual.h"
#include "helpers/test.h"

static void the_readmes_scenario_gives_its_finding(void **state)
{
    assert_int_equal(follow_page("README.md", WITHOUT_SLOW_COMMANDS), 1);
}

static void the_guides_commands_print_what_it_quotes(void **state)
{
    assert_true(follow_page("docs/guide.md", WITHOUT_SLOW_COMMANDS) > 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_readmes_scenario_gives_its_finding),
        cmocka_unit_test(the_guides_commands_print_what_it_quotes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
