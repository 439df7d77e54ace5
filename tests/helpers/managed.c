#include "helpers/managed.h"

#include "helpers/report.h"

#include <stdlib.h>
#include <string.h>

void assert_reference_passes(const char *runtime, const char *arch)
{
    json_t *cases =
        json_object_get(run_truestack("run scenarios/%s --arch %s", runtime, arch).json, "cases");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const char *status = string_at(json_array_get(cases, i), "status");
        if (strcmp(status, "unsupported") == 0)
            continue;
        assert_string_equal(string_at(json_array_get(cases, i), "unwinder"), runtime);
        assert_string_equal(status, "pass");
        count++;
    }
    assert_true(count >= 6);
}

void assert_exact_where_tables_say(const char *scenarios)
{
    assert_status(run_truestack("run %s --stop calls --expect exact", scenarios).outcome, 0);
    json_t *cases =
        json_object_get(run_truestack("run %s --expect exact", scenarios).json, "cases");
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *findings = json_object_get(json_array_get(cases, i), "findings");
        for (size_t j = 0; j < json_array_size(findings); j++, count++) {
            assert_string_equal(string_at(json_array_get(findings, j), "verdict"), "gave_up");
            assert_string_equal(string_at(json_array_get(findings, j), "blame"), "missing");
        }
    }
    assert_true(count > 0);
}

void assert_defects_are_caught(const char *runtime, const struct caught_defect *defects,
                               size_t count)
{
    for (const struct caught_defect *defect = defects; defect < defects + count; defect++) {
        struct run run =
            run_truestack("run scenarios/%s/%s.yaml --arch %s -u broken:%s-%s", runtime,
                          defect->scenario, defect->arch, runtime, defect->name);
        assert_status(run.outcome, 1);
        json_t *finding = finding_of(case_of(run, NULL, NULL, NULL), NULL, defect->diagnosis);
        assert_string_equal(string_at(finding, "verdict"), defect->verdict);
        assert_string_equal(string_at(finding, "blame"), "unwinder");
    }
    assert_string_equal(run_shell(TRUESTACK " list -v | grep -o 'broken:%s-' | wc -l", runtime).out,
                        formatted("%zu\n", count));
}

/** A word's second label is on a line of its own. */
static const char *line_of_slot(const char *map, const char *label)
{
    assert_contains(map, label);
    const char *at = strstr(map, label);
    while (at > map && strncmp(at, "\n 0x", strlen("\n 0x")) != 0)
        at--;
    return at;
}

uint64_t slot_address(const char *map, const char *label)
{
    return strtoull(line_of_slot(map, label), NULL, 16);
}

uint64_t slot_word(const char *map, const char *label)
{
    return strtoull(strchr(line_of_slot(map, label), ':') + 1, NULL, 16);
}
