/* The guide, with its slow commands too. */
#include "helpers/manual.h"
#include "helpers/test.h"

static void the_guides_ci_job_passes_and_reports_on_the_bundled_scenarios(void **state)
{
    follow_page("docs/guide.md", WITH_SLOW_COMMANDS);
    assert_contains(read_whole_file(scratch_path("docs/guide.md/report.html"), NULL),
                    "shapes/alloca.yaml");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_guides_ci_job_passes_and_reports_on_the_bundled_scenarios),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
