/* gdb at every stop of every bundled scenario. */
#include "helpers/cross.h"
#include "helpers/report.h"

#include <stdbool.h>
#include <string.h>

enum {
    /** It takes a few minutes of CPU time. */
    RUN_SECONDS = 3600,
};

static bool has_member(json_t *object, const char *key, const char *value)
{
    return strcmp(string_at(object, key), value) == 0;
}

/** scenarios/unwinders/gdb-sparc-sp-bias.yaml, which recurs at the entry of every function. */
static bool is_the_sparc_bias(json_t *result, json_t *finding)
{
    return has_member(result, "arch", "sparcv9") &&
           has_member(finding, "diagnosis", "stack bias missing") &&
           has_member(finding, "blame", "unwinder");
}

static bool is_understood(json_t *result)
{
    // The bias makes a case `fail`, which would hide an `xpass`.
    if (has_member(result, "status", "error") || json_is_true(json_object_get(result, "partial")) ||
        json_array_size(json_object_get(result, "missed")) > 0)
        return false;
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
    return has_bias || !has_member(result, "status", "fail");
}

static void every_finding_of_gdb_is_a_known_one(void **state)
{
    allow_commands(RUN_SECONDS);
    json_t *cases = json_object_get(run_truestack("run scenarios -u gdb").json, "cases");
    json_int_t exact[CROSS_TARGET_COUNT] = {0};
    size_t surprises = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *result = json_array_get(cases, i);
        if (has_member(result, "status", "unsupported"))
            continue;
        for (size_t k = 0; k < CROSS_TARGET_COUNT; k++)
            if (has_member(result, "arch", cross_targets[k].arch))
                exact[k] += verdict_count(result, "exact");
        if (!is_understood(result)) {
            print_error("a surprise: truestack run %s --arch %s -u gdb\n",
                        string_at(result, "scenario"), string_at(result, "arch"));
            surprises++;
        }
    }
    assert_int_equal(surprises, 0);
    for (size_t k = 0; k < CROSS_TARGET_COUNT; k++)
        assert_true(exact[k] > 4000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_finding_of_gdb_is_a_known_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
