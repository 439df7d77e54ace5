#include "helpers/report.h"

#include "support/text.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/** Keeps every report reachable, so that tests need not release them. */
static json_t *reports;

struct run run_truestack(const char *format, ...)
{
    struct text words = {0};
    va_list arguments;
    va_start(arguments, format);
    text_add_list(&words, format, arguments);
    va_end(arguments);

    const char *path = scratch_path(".report.json");
    remove(path);
    struct run run = {.outcome =
                          run_shell("'%s' %s --json '%s'", TRUESTACK, text_string(&words), path)};
    text_deinit(&words);

    json_error_t error;
    run.json = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    if (!run.json)
        fail_test("no report (%s) from: %s\n%s", error.text, run.outcome.command, run.outcome.err);
    if (!reports)
        reports = json_array();
    json_array_append_new(reports, run.json);
    return run;
}

static const char *or_any(const char *word)
{
    return word ? word : "any";
}

static bool member_is(json_t *object, const char *key, const char *value)
{
    const char *actual = json_string_value(json_object_get(object, key));
    return !value || (actual && strcmp(actual, value) == 0);
}

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

json_t *case_of(struct run run, const char *scenario, const char *arch, const char *unwinder)
{
    json_t *cases = json_object_get(run.json, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *item = json_array_get(cases, i);
        if (member_is(item, "arch", arch) && member_is(item, "unwinder", unwinder) &&
            (!scenario || ends_with(string_at(item, "scenario"), scenario)))
            return item;
    }
    fail_test("no case (%s, %s, %s) from: %s\n%.8000s%.8000s", or_any(scenario), or_any(arch),
              or_any(unwinder), run.outcome.command, run.outcome.out, run.outcome.err);
}

json_t *find_finding(json_t *report_case, const char *function, const char *diagnosis)
{
    json_t *findings = json_object_get(report_case, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *item = json_array_get(findings, i);
        if (member_is(item, "function", function) && member_is(item, "diagnosis", diagnosis))
            return item;
    }
    return NULL;
}

__attribute__((noreturn)) static void fail_lacking(json_t *object, const char *what)
{
    json_dumpf(object, stderr, JSON_INDENT(2));
    fail_test("\nThe object above has no %s", what);
}

json_t *finding_of(json_t *report_case, const char *function, const char *diagnosis)
{
    json_t *finding = find_finding(report_case, function, diagnosis);
    if (!finding)
        fail_lacking(report_case,
                     formatted("finding (%s, %s)", or_any(function), or_any(diagnosis)));
    return finding;
}

const char *string_at(json_t *object, const char *key)
{
    const char *string = json_string_value(json_object_get(object, key));
    if (!string)
        fail_lacking(object, formatted("string '%s'", key));
    return string;
}

json_int_t number_at(json_t *object, const char *key)
{
    json_t *number = json_object_get(object, key);
    if (!json_is_integer(number))
        fail_lacking(object, formatted("integer '%s'", key));
    return json_integer_value(number);
}

json_int_t verdict_count(json_t *report_case, const char *verdict)
{
    return number_at(json_object_get(report_case, "verdicts"), verdict);
}
