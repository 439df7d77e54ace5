/* The manual agrees with the program and the scenarios, its links hold, and it stays short. */
#include "helpers/test.h"

/** Checks a copy of what the script reads, after running `edit` in it. */
static struct outcome check_after(const char *edit)
{
    return run_shell("copy=$(mktemp -d) && trap 'rm -rf \"$copy\"' EXIT && "
                     "cp -r --parents *.md LICENSE ci docs include scenarios corpus/faults "
                     "unwinders \"$copy\" && cd \"$copy\" && %s && "
                     "ci/manual/renew.py --check --build '" BUILD_DIR "'",
                     edit);
}

static void the_manual_is_current_and_short_and_has_no_dead_link(void **state)
{
    struct outcome outcome = run_shell("ci/manual/renew.py --check --build '" BUILD_DIR "'");
    assert_string_equal(outcome.err, "");
    assert_status(outcome, 0);
}

static void a_stale_part_a_dead_link_and_too_many_words_are_each_reported(void **state)
{
    struct outcome outcome = check_after("sed -i /--seed/d docs/command-line.md && "
                                         "echo '[a](gone.md) [b](limits.md#gone)' >new.md && "
                                         "seq 26000 >>new.md && mv new.md docs");
    assert_status(outcome, 1);
    assert_contains(outcome.err, "command-line.md: the part 'options' is stale");
    assert_contains(outcome.err, "new.md: gone.md leads nowhere");
    assert_contains(outcome.err, "new.md: limits.md#gone leads nowhere");
    assert_contains(outcome.err, "and may have 20 and 26,000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_is_current_and_short_and_has_no_dead_link),
        cmocka_unit_test(a_stale_part_a_dead_link_and_too_many_words_are_each_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
