/* JUnit XML, with a suite for each unwinder and architecture. */
#include "harness/report/report.h"

#include "harness/report/causes.h"
#include "harness/report/judged.h"
#include "harness/report/terminal.h"
#include "support/xml.h"

#include <stdlib.h>

struct totals {
    size_t tests;
    size_t failures;
    size_t errors;
    size_t skipped;
};

static void add_attribute(struct text *text, const char *name, const char *value)
{
    text_add(text, " %s=\"", name);
    xml_add_escaped(text, value, true);
    text_add(text, "\"");
}

static void add_totals(struct text *text, const char *name, struct totals totals)
{
    add_attribute(text, "name", name);
    text_add(text, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", totals.tests, totals.failures,
             totals.errors);
}

static bool are_of_one_suite(const struct case_result *a, const struct case_result *b)
{
    return strcmp(a->unwinder, b->unwinder) == 0 &&
           strcmp(a->arch ? a->arch : "", b->arch ? b->arch : "") == 0;
}

/** Of the suite that has `member`, or of all if that is NULL. */
static struct totals totals_of(const struct case_result *cases, size_t count,
                               const struct case_result *member)
{
    struct totals totals = {0};
    for (const struct case_result *result = cases; result < cases + count; result++) {
        if (member && !are_of_one_suite(result, member))
            continue;
        totals.tests++;
        totals.failures += result->status == STATUS_FAIL || result->status == STATUS_XPASS;
        totals.errors += result->status == STATUS_ERROR;
        totals.skipped += result->status == STATUS_UNSUPPORTED;
    }
    return totals;
}

/** The one line that CI systems show in their lists. */
static void add_message(struct text *text, const struct case_result *result)
{
    if (result->regression || result->reason) {
        text_add(text, "%s", result->regression ? result->regression : result->reason);
        return;
    }
    const struct finding_result *worst = worst_finding(result, &(struct terminal_style){0});
    if (worst)
        text_add(text, "%s: %s; cause %lu", finding_name(worst),
                 finding_kind_text(worst->kind).text, worst->group);
    else if (result->counts.abandoned > 0)
        text_add(text, "%lu stops were not walked", result->counts.abandoned);
    else if (result->missed_count > 0)
        text_add(text, "the known finding in %s did not occur", result->missed->function);
}

static void add_outcome(struct text *text, const struct case_result *result)
{
    static const char *const elements[STATUS_COUNT] = {
        [STATUS_PASS] = "system-out", [STATUS_XFAIL] = "system-out",
        [STATUS_FAIL] = "failure",    [STATUS_XPASS] = "failure",
        [STATUS_ERROR] = "error",     [STATUS_UNSUPPORTED] = "skipped",
    };
    enum status status = result->status;
    bool is_expected = status == STATUS_PASS || status == STATUS_XFAIL;
    struct text details = {0};
    terminal_add_case(&details, result,
                      &(struct terminal_style){.explain_known = is_expected, .is_alone = true});
    add_what_was_judged(&details, result, 1, result->unwinder);
    if (is_expected && details.length == 0)
        return;
    text_add(text, "\n      <%s", elements[status]);
    if (!is_expected) {
        struct text message = {0};
        add_message(&message, result);
        add_attribute(text, "message", text_string(&message));
        text_deinit(&message);
    }
    if (!is_expected && status != STATUS_UNSUPPORTED)
        add_attribute(text, "type", status_names[status]);
    text_add(text, ">");
    xml_add_escaped(text, text_string(&details), false);
    text_add(text, "</%s>\n    ", elements[status]);
    text_deinit(&details);
}

/** The causes that fail the suite which has `member`. */
static void add_suites_causes(struct text *text, const struct report *report,
                              const struct case_result *member)
{
    struct text causes = {0};
    for (size_t i = 0; i < report->groups.count; i++) {
        const struct group *group = &report->groups.items[i];
        bool fails_it = false;
        for (size_t j = 0; j < group->member_count && !fails_it; j++)
            fails_it =
                finding_fails(finding_at(&report->list, group->members[j])) &&
                are_of_one_suite(&report->list.cases.items[group->members[j].case_index], member);
        if (fails_it)
            add_cause(&causes, &report->list, report->groups, i, true, &(struct terminal_style){0});
    }
    if (causes.length > 0) {
        text_add(text, "    <system-out>");
        xml_add_escaped(text, causes.bytes, false);
        text_add(text, "</system-out>\n");
    }
    text_deinit(&causes);
}

/** The suite that begins with `cases[0]`. Its cases are marked in `is_added`. */
static void add_suite(struct text *text, const struct report *report,
                      const struct case_result *cases, size_t count, bool *is_added)
{
    struct text name = {0};
    text_add(&name, "%s%s%s", cases->unwinder, cases->arch ? "." : "",
             cases->arch ? cases->arch : "");
    struct totals totals = totals_of(cases, count, cases);
    text_add(text, "  <testsuite");
    add_totals(text, text_string(&name), totals);
    text_add(text, " skipped=\"%zu\">\n", totals.skipped);
    for (size_t i = 0; i < count; i++) {
        if (!are_of_one_suite(&cases[i], cases))
            continue;
        is_added[i] = true;
        text_add(text, "    <testcase");
        add_attribute(text, "classname", text_string(&name));
        add_attribute(text, "name", cases[i].scenario);
        text_add(text, ">");
        add_outcome(text, &cases[i]);
        text_add(text, "</testcase>\n");
    }
    add_suites_causes(text, report, cases);
    text_add(text, "  </testsuite>\n");
    text_deinit(&name);
}

static void add_report(struct text *text, const struct report *report)
{
    size_t case_count = report->list.cases.count;
    size_t count = case_count + report->problems.count;
    struct case_result *cases = allocate(count, sizeof *cases);
    bool *is_added = allocate(count, sizeof *is_added);
    for (size_t i = 0; i < count; i++)
        cases[i] = i < case_count
                       ? report->list.cases.items[i]
                       : (struct case_result){.scenario = "the run",
                                              .unwinder = "truestack",
                                              .status = STATUS_ERROR,
                                              .reason = report->problems.items[i - case_count],
                                              .where = "truestack"};
    text_add(text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
    add_totals(text, "truestack", totals_of(cases, count, NULL));
    text_add(text, ">\n");
    for (size_t i = 0; i < count; i++)
        if (!is_added[i])
            add_suite(text, report, cases + i, count - i, is_added + i);
    text_add(text, "</testsuites>\n");
    free(is_added);
    free(cases);
}

static bool is_junit_report(struct file_view file)
{
    return file_view_begins_like(file, "<?xml *<testsuites*name=\"truestack\"*");
}

const struct report_format junit_format = {
    .option = "--junit",
    .help = "also write it as JUnit XML",
    .kind = "a JUnit report of truestack's",
    .is_of_kind = is_junit_report,
    .add = add_report,
};
