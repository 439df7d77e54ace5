/* gdb at every stop of every bundled scenario. */
#include "helpers/report.h"

#include <glob.h>
#include <stdbool.h>
#include <string.h>

/** scenarios/unwinders/gdb-sparc-sp-bias.yaml, which recurs at the entry of every function. */
static bool is_the_sparc_bias(json_t *result, json_t *finding)
{
    return strcmp(string_at(result, "arch"), "sparcv9") == 0 &&
           strcmp(string_at(finding, "diagnosis"), "stack bias missing") == 0 &&
           strcmp(string_at(finding, "blame"), "unwinder") == 0;
}

static bool is_understood(json_t *result)
{
    const char *status = string_at(result, "status");
    if (strcmp(status, "fail") != 0)
        return strcmp(status, "error") != 0 && strcmp(status, "xpass") != 0;
    json_t *findings = json_object_get(result, "findings");
    bool has_bias = false;
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        if (json_is_true(json_object_get(finding, "known")))
            continue;
        if (!is_the_sparc_bias(result, finding))
            return false;
        has_bias = true;
    }
    return has_bias;
}

static void every_finding_of_gdb_is_a_known_one(void **state)
{
    glob_t found;
    json_int_t stops = 0;
    size_t surprises = 0;
    assert_int_equal(glob(SOURCE_DIR "/scenarios/*/*.yaml", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct run run = run_truestack("run '%s' -u gdb", found.gl_pathv[i]);
        json_t *cases = json_object_get(run.json, "cases");
        assert_true(json_array_size(cases) > 0);
        for (size_t n = 0; n < json_array_size(cases); n++) {
            json_t *result = json_array_get(cases, n);
            stops += number_at(result, "stops");
            if (is_understood(result))
                continue;
            print_error("%s on %s:\n%s%s", found.gl_pathv[i], string_at(result, "arch"),
                        run.outcome.out, run.outcome.err);
            surprises++;
        }
    }
    globfree(&found);
    assert_int_equal(surprises, 0);
    assert_true(stops > 20000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_finding_of_gdb_is_a_known_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
