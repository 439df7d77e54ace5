#include "helpers/pins.h"

#include "support/text.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define PINS "tests/pinned_findings.txt"

static const char *kind_of(json_t *finding)
{
    return formatted("%s, %s, %s", string_at(finding, "verdict"), string_at(finding, "diagnosis"),
                     string_at(finding, "blame"));
}

static void add_places(struct text *text, json_t *findings)
{
    // Whole libraries lack tables, so their functions are only counted.
    bool is_counted = strcmp(string_at(json_array_get(findings, 0), "blame"), "missing") == 0;
    json_int_t stops = 0;
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        stops += number_at(finding, "stops");
        if (!is_counted)
            text_add(text, " %s=%lld", string_at(finding, "function"), number_at(finding, "stops"));
    }
    if (is_counted)
        text_add(text, " %zu functions=%lld", json_array_size(findings), stops);
}

/** The path of a file with the lines that pin these findings. */
static const char *write_lines(const char *name, json_t *report_case)
{
    json_t *findings = json_object_get(report_case, "findings");
    json_t *kinds = json_object();
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        if (!json_object_get(kinds, kind_of(finding)))
            json_object_set_new(kinds, kind_of(finding), json_array());
        json_array_append(json_object_get(kinds, kind_of(finding)), finding);
    }
    struct text text = {0};
    const char *kind = NULL;
    json_t *group = NULL;
    json_object_foreach(kinds, kind, group)
    {
        text_add(&text, "%s %s:", name, kind);
        add_places(&text, group);
        text_add(&text, "\n");
    }
    const char *part = NULL;
    json_t *stops = NULL;
    json_object_foreach(json_object_get(report_case, "excused"), part, stops)
    {
        text_add(&text, "%s excused in %s: %lld\n", name, part, json_integer_value(stops));
    }
    const char *path = scratch_write("pins", text_string(&text));
    text_deinit(&text);
    json_decref(kinds);
    return path;
}

void assert_pinned(const char *name, json_t *report_case)
{
    const char *found = write_lines(name, report_case);
    if (getenv("TRUESTACK_RENEW_PINS")) {
        assert_status(run_shell("grep -v '^%s ' " PINS " | LC_ALL=C sort -s -k1,1 -o " PINS
                                " - '%s'",
                                name, found),
                      0);
        return;
    }
    struct outcome difference = run_shell("grep '^%s ' " PINS " | diff - '%s'", name, found);
    if (difference.status != 0)
        fail_test("the findings (>) are not those that " PINS " has (<):\n%s%s", difference.out,
                  difference.err);
}
