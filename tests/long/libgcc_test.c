/* libgcc, inside the guest, at every stop of every scenario that ships with truestack. */
#include "helpers/cross.h"
#include "helpers/report.h"

#include <glob.h>
#include <string.h>

enum {
    /** The longest scenario has about 3,000 stops, at a few milliseconds each. */
    SCENARIO_SECONDS = 3600,
};

static void libgcc_is_right_everywhere_but_where_a_scenario_knows_its_fault(void **state)
{
    allow_commands(SCENARIO_SECONDS);
    glob_t found;
    assert_int_equal(glob(SOURCE_DIR "/scenarios/*/*.yaml", 0, NULL, &found), 0);
    json_int_t exact[CROSS_TARGET_COUNT] = {0};
    size_t surprises = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct run run = run_truestack("run '%s' -u libgcc", found.gl_pathv[i]);
        json_t *cases = json_object_get(run.json, "cases");
        for (size_t j = 0; j < json_array_size(cases); j++) {
            json_t *result = json_array_get(cases, j);
            const char *status = string_at(result, "status");
            if (strcmp(status, "unsupported") == 0)
                continue;
            if (strcmp(status, "pass") != 0 && strcmp(status, "xfail") != 0) {
                print_error("%s%s", run.outcome.out, run.outcome.err);
                surprises++;
                break;
            }
            assert_true(json_is_false(json_object_get(result, "partial")));
            for (size_t k = 0; k < CROSS_TARGET_COUNT; k++)
                if (strcmp(string_at(result, "arch"), cross_targets[k].arch) == 0)
                    exact[k] += verdict_count(result, "exact");
        }
    }
    globfree(&found);
    assert_int_equal(surprises, 0);
    for (size_t k = 0; k < CROSS_TARGET_COUNT; k++)
        assert_true(exact[k] > 4000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(libgcc_is_right_everywhere_but_where_a_scenario_knows_its_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
