#include "helpers/soundness.h"

#include "helpers/guest.h"
#include "helpers/pins.h"

#include <stdbool.h>
#include <string.h>

static json_t *run_reference(const char *program, const char *options)
{
    struct run run = run_truestack("run '%s' %s", program, options);
    json_t *report_case = case_of(run, NULL, NULL, NULL);
    if (run.outcome.status > 1 || verdict_count(report_case, "exact") == 0)
        fail_test("%s\n%.4000s%s", run.outcome.command, run.outcome.out, run.outcome.err);
    json_t *findings = json_object_get(report_case, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        if (strcmp(string_at(finding, "blame"), "unwinder") == 0)
            fail_test("%s: the reference is blamed:\n%s", program,
                      string_at(finding, "explanation"));
    }
    return report_case;
}

static json_t *run_with_symbols_and_without(const char *program, const char *options)
{
    json_t *named = run_reference(program, options);
    json_t *nameless = run_reference(stripped(program), options);
    if (!json_equal(json_object_get(named, "verdicts"), json_object_get(nameless, "verdicts")))
        fail_test("%s: stripping changes the verdicts: %lld exact, then %lld", program,
                  verdict_count(named, "exact"), verdict_count(nameless, "exact"));
    return named;
}

json_t *assert_sound(const char *program, const char *options)
{
    json_t *result = run_with_symbols_and_without(program, options);
    assert_pinned(strrchr(program, '/') + 1, result);
    return result;
}

json_t *assert_sound_as(const char *name, const char *program, const char *options)
{
    json_t *result = run_with_symbols_and_without(program, options);
    assert_pinned(formatted("%s-%s", name, string_at(result, "arch")), result);
    return result;
}

void assert_frames(const char *program, const char *stop, const char *frames)
{
    const char *text =
        formatted("program: '%s'\nstop: %s\nexpect: {frames: [%s]}\n", program, stop, frames);
    assert_status(run_truestack("run %s", scratch_write("frames.yaml", text)).outcome, 0);
}

static bool is_same_finding(json_t *a, json_t *b)
{
    static const char *const keys[] = {"function", "verdict", "diagnosis", "blame"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (strcmp(string_at(a, keys[i]), string_at(b, keys[i])) != 0)
            return false;
    return true;
}

static bool has_finding(json_t *report_case, json_t *finding)
{
    json_t *findings = json_object_get(report_case, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (is_same_finding(finding, json_array_get(findings, i)))
            return true;
    return false;
}

static void assert_replay(json_t *finding)
{
    const char *command = string_at(finding, "replay");
    assert_memory_equal(command, TRUESTACK " ", strlen(TRUESTACK " "));
    struct run again = run_truestack("%s", command + strlen(TRUESTACK " "));
    if (!has_finding(case_of(again, NULL, NULL, NULL), finding))
        fail_test("%s\ndoes not give %s in %s, but:\n%.4000s%s", command,
                  string_at(finding, "diagnosis"), string_at(finding, "function"),
                  again.outcome.out, again.outcome.err);
}

size_t assert_replays(struct run run)
{
    size_t count = 0;
    json_t *cases = json_object_get(run.json, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *findings = json_object_get(json_array_get(cases, i), "findings");
        for (size_t j = 0; j < json_array_size(findings); j++, count++)
            assert_replay(json_array_get(findings, j));
    }
    return count;
}

static bool has_findings_of(json_t *report_case, json_t *other)
{
    json_t *findings = json_object_get(other, "findings");
    for (size_t i = 0; i < json_array_size(findings); i++)
        if (!has_finding(report_case, json_array_get(findings, i)))
            return false;
    return true;
}

void assert_same_findings(struct run a, struct run b)
{
    json_t *cases = json_object_get(a.json, "cases");
    assert_int_equal(json_array_size(cases), json_array_size(json_object_get(b.json, "cases")));
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *first = json_array_get(cases, i);
        json_t *second = json_array_get(json_object_get(b.json, "cases"), i);
        if (strcmp(string_at(first, "status"), string_at(second, "status")) != 0 ||
            !has_findings_of(first, second) || !has_findings_of(second, first))
            fail_test("the findings differ for %s:\n%.3000s%s\n%.3000s%s", string_at(first, "arch"),
                      a.outcome.out, a.outcome.err, b.outcome.out, b.outcome.err);
    }
}
