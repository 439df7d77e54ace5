#include "harness/report/terminal.h"

#include "harness/names/plt.h"
#include "harness/report/causes.h"
#include "harness/report/coverage.h"
#include "harness/report/judged.h"
#include "support/random.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    EXPLAINED_LIMIT = 3,
    LISTED_LIMIT = 20,
    /** A range gives a name of up to this length at both ends. */
    REPEATED_NAME_LIMIT = 20,
};

void terminal_add_case_name(struct text *text, const struct case_result *result)
{
    text_add(text, "%s  %s%s%s", result->scenario, result->arch ? result->arch : "",
             result->arch ? "  " : "", result->unwinder);
}

static void add_heading(struct text *text, const struct case_result *result, enum status status,
                        const struct terminal_style *style)
{
    static const char *const colours[STATUS_COUNT] = {
        [STATUS_PASS] = "32",    [STATUS_FAIL] = "1;31",  [STATUS_XFAIL] = "33",
        [STATUS_XPASS] = "1;35", [STATUS_ERROR] = "1;31", [STATUS_UNSUPPORTED] = "2",
    };
    if (style->colour)
        text_add(text, "\x1b[%sm", colours[status]);
    for (const char *letter = status_names[status]; *letter; letter++)
        text_add(text, "%c", toupper(*letter));
    text_add(text, "%s ", style->colour ? "\x1b[0m" : "");
    terminal_add_case_name(text, result);
}

void terminal_add_place(struct text *text, const struct case_result *result,
                        const struct finding_result *finding)
{
    const char *name = finding_name(finding);
    text_add(text, "   %lu of %lu stops, %s", finding->stops, result->counts.stops, name);
    // The offsets may be from the start of the whole PLT.
    if (!finding->name || !strstr(name, PLT_SUFFIX)) {
        text_add(text, "+0x%lx", finding->first_offset);
        if (finding->last_offset != finding->first_offset)
            text_add(text, "..%s+0x%lx", strlen(name) > REPEATED_NAME_LIMIT ? "" : name,
                     finding->last_offset);
    }
    if (finding->source)
        text_add(text, " at %s", finding->source);
    if (finding->library)
        text_add(text, " in %s", finding->library);
    if (finding->thread)
        text_add(text, ", first in thread %s", finding->thread);
}

static void add_regression(struct text *text, const struct finding_result *finding)
{
    if (finding->regression)
        text_add(text, "   %s\n", finding->regression);
}

void terminal_add_explanation(struct text *text, const struct finding_result *finding)
{
    add_regression(text, finding);
    text_add(text, "%s", finding->explanation);
    if (finding->side_by_side)
        text_add(text, "   side by side:\n%s", finding->side_by_side);
    if (finding->why)
        text_add(text, "   known: %s\n", finding->why);
    if (finding->link)
        text_add(text, "   link: %s\n", finding->link);
    text_add(text, "   replay: %s\n\n", finding->replay);
}

/** It ends in no newline. */
static void add_headline(struct text *text, const struct case_result *result,
                         const struct finding_result *finding, const struct terminal_style *style)
{
    add_heading(text, result, finding_fails(finding) ? STATUS_FAIL : STATUS_XFAIL, style);
    terminal_add_place(text, result, finding);
    text_add(text, ": %s", finding_kind_text(finding->kind).text);
}

static int worst_first(const void *left, const void *right)
{
    const struct finding_result *a = *(const struct finding_result *const *)left;
    const struct finding_result *b = *(const struct finding_result *const *)right;
    int order = finding_fails(b) - finding_fails(a);
    order = order ? order : compare_badness(a->kind, a->stops, b->kind, b->stops);
    return order ? order : (a > b) - (a < b);
}

const struct finding_result *worst_finding(const struct case_result *result,
                                           const struct terminal_style *style)
{
    const struct finding_result *worst = NULL;
    for (size_t i = 0; i < result->finding_count; i++) {
        const struct finding_result *finding = &result->findings[i];
        if (terminal_shows(style, finding) &&
            (!worst || worst_first((const void *)&finding, (const void *)&worst) < 0))
            worst = finding;
    }
    return worst;
}

static void add_worst_finding(struct text *text, const struct case_result *result,
                              const struct terminal_style *style)
{
    const struct finding_result *worst = worst_finding(result, style);
    if (!worst)
        return;
    size_t others = 0;
    for (size_t i = 0; i < result->finding_count; i++)
        others += &result->findings[i] != worst && terminal_shows(style, &result->findings[i]);
    add_headline(text, result, worst, style);
    if (others)
        text_add(text, ", and %zu more finding%s", others, plural(others));
    text_add(text, "\n");
    add_regression(text, worst);
}

static void add_findings(struct text *text, const struct case_result *result,
                         const struct terminal_style *style)
{
    VECTOR(const struct finding_result *) shown = {0};
    for (size_t i = 0; i < result->finding_count; i++)
        if (terminal_shows(style, &result->findings[i]))
            *VECTOR_ADD(&shown) = &result->findings[i];
    if (shown.count > EXPLAINED_LIMIT && !style->verbose)
        qsort((void *)shown.items, shown.count, sizeof(const struct finding_result *), worst_first);
    for (size_t i = 0; i < shown.count && (i < LISTED_LIMIT || style->verbose); i++) {
        const struct finding_result *finding = shown.items[i];
        add_headline(text, result, finding, style);
        if (i < EXPLAINED_LIMIT || style->verbose) {
            text_add(text, "\n");
            terminal_add_explanation(text, finding);
        } else {
            text_add(text, "; blame: %s\n", blame_phrases[finding->kind.blame]);
            add_regression(text, finding);
        }
    }
    if (shown.count > EXPLAINED_LIMIT && !style->verbose)
        text_add(text, "   (%zu findings in all; -v explains each)\n\n", shown.count);
    free((void *)shown.items);
}

static void add_missed(struct text *text, const struct case_result *result,
                       const struct terminal_style *style)
{
    for (size_t i = 0; i < result->missed_count; i++) {
        const struct missed_finding *missed = &result->missed[i];
        add_heading(text, result, STATUS_XPASS, style);
        text_add(text, "   the known finding in %s (%s%s%lu) did not occur\n", missed->function,
                 missed->baseline ? missed->baseline : "", missed->baseline ? ":" : "line ",
                 missed->line);
    }
}

static void add_repeats(struct text *text, const struct case_result *result,
                        const struct terminal_style *style)
{
    bool is_full = result->has_too_many_to_remember;
    if (!is_full && !(result->leaves_out_repeats && (style->verbose || style->is_alone)))
        return;
    add_heading(text, result, result->status, style);
    text_add(text, "   %lu stops left out as not new%s\n", result->repeats,
             is_full ? "; there were too many to remember, so some may have been walked again"
                     : "");
}

void terminal_add_case(struct text *text, const struct case_result *result,
                       const struct terminal_style *style)
{
    enum status status = result->status;
    uint64_t stops = result->counts.stops;
    (style->is_brief ? add_worst_finding : add_findings)(text, result, style);
    add_missed(text, result, style);
    if (result->regression) {
        add_heading(text, result, status, style);
        text_add(text, "   %s\n", result->regression);
    }
    if (status == STATUS_ERROR) {
        add_heading(text, result, status, style);
        text_add(text, "   after %lu stops\n", stops);
    } else if (result->reason && (status != STATUS_UNSUPPORTED || style->verbose)) {
        add_heading(text, result, status, style);
        text_add(text, "   %s\n", result->reason);
    } else if (result->is_partial && status != STATUS_UNSUPPORTED) {
        add_heading(text, result, status, style);
        text_add(text, "   partial result: %lu stops", stops);
        if (result->counts.abandoned)
            text_add(text,
                     "; %lu more were not walked, because it kept dying or hanging. No baseline "
                     "excuses that; if it is in a loop, --stop new walks it only once",
                     result->counts.abandoned);
        text_add(text, "\n");
    } else if (status == STATUS_PASS && result->judged_frames) {
        add_heading(text, result, status, style);
        text_add(text, "   as far as #%lu; the core's frames beyond are not known\n",
                 result->judged_frames - 1);
    } else if ((status == STATUS_PASS && style->verbose) || result->coverage) {
        add_heading(text, result, status, style);
        text_add(text, "   %lu stops\n", stops);
    }
    add_repeats(text, result, style);
    add_coverage(text, result, style->verbose);
    if (status == STATUS_ERROR && style->is_alone)
        text_add(text, "%s: %s\n", result->where ? result->where : "", result->reason);
}

struct row {
    uint64_t statuses[STATUS_COUNT];
    uint64_t case_count;
    struct counts counts;
    uint64_t repeats;
};

/** NULL matches any unwinder or architecture. */
static struct row sum_cases(const struct case_list *list, const char *unwinder, const char *arch)
{
    struct row row = {0};
    for (size_t i = 0; i < list->cases.count; i++) {
        const struct case_result *result = &list->cases.items[i];
        if ((unwinder && strcmp(unwinder, result->unwinder) != 0) ||
            (arch && (!result->arch || strcmp(arch, result->arch) != 0)))
            continue;
        row.case_count++;
        row.statuses[result->status]++;
        counts_add(&row.counts, &result->counts);
        row.repeats += result->repeats;
    }
    return row;
}

void terminal_add_share(struct text *text, uint64_t part, uint64_t whole)
{
    uint64_t tenths = whole ? part * 1000 / whole : 0;
    text_add(text, " %5lu.%lu%%", tenths / 10, tenths % 10);
}

static void add_rows(struct text *text, const struct case_list *list, const char *unwinder,
                     int width)
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        struct row row = sum_cases(list, unwinder, (*arch)->name);
        if (row.case_count == row.statuses[STATUS_UNSUPPORTED])
            continue;
        text_add(text, "%-*s  %-8s", width, unwinder, (*arch)->name);
        for (enum status status = STATUS_PASS; status < STATUS_UNSUPPORTED; status++)
            text_add(text, " %5lu", row.statuses[status]);
        text_add(text, " %10lu", row.counts.stops);
        terminal_add_share(text, row.counts.verdicts[VERDICT_EXACT], row.counts.stops);
        terminal_add_share(text, row.counts.recovered_frames, row.counts.true_frames);
        text_add(text, " %10lu\n", row.counts.registers.lost);
    }
}

/** Other cases are unsupported for what the user chose, but these for what a machine lacked. */
static void add_not_compiled(struct text *text, const struct case_list *list)
{
    struct map seen = {0};
    for (size_t i = 0; i < list->cases.count; i++) {
        const char *reason = list->cases.items[i].reason;
        if (reason && starts_with(reason, NOT_COMPILED) &&
            map_add_key(&seen, mix_string(0, reason)))
            text_add(text, "NOT RUN: some programs were %s\n", reason);
    }
    map_deinit(&seen);
}

void terminal_add_summary(struct text *text, const struct case_list *list, struct group_list groups)
{
    struct map seen = {0};
    VECTOR(const char *) unwinders = {0};
    int width = (int)strlen("unwinder");
    for (size_t i = 0; i < list->cases.count; i++) {
        const char *unwinder = list->cases.items[i].unwinder;
        if (map_add_key(&seen, mix_string(0, unwinder)))
            *VECTOR_ADD(&unwinders) = unwinder;
        width = (int)strlen(unwinder) > width ? (int)strlen(unwinder) : width;
    }
    struct row total = sum_cases(list, NULL, NULL);
    if (total.counts.stops > 0) {
        text_add(text,
                 "%-*s  arch      pass  fail xfail xpass error      stops    exact   frames  regs "
                 "lost\n",
                 width, "unwinder");
        for (size_t i = 0; i < unwinders.count; i++)
            add_rows(text, list, unwinders.items[i], width);
        for (size_t i = 0; i < unwinders.count; i++)
            add_what_was_judged(text, list->cases.items, list->cases.count, unwinders.items[i]);
    }
    free((void *)unwinders.items);
    map_deinit(&seen);

    add_not_compiled(text, list);
    add_blame_summary(text, groups);
    text_add(text, "%lu case%s", total.case_count, plural(total.case_count));
    const char *separator = ": ";
    for (enum status status = STATUS_PASS; status < STATUS_COUNT; status++) {
        if (total.statuses[status] == 0)
            continue;
        text_add(text, "%s%lu %s", separator, total.statuses[status], status_names[status]);
        separator = ", ";
    }
    if (total.counts.left_out)
        text_add(text, "; %lu stops left out by tag", total.counts.left_out);
    if (total.counts.not_judged)
        text_add(text, "; %lu stops not judged, as their true stack is not known",
                 total.counts.not_judged);
    if (total.repeats)
        text_add(text, "; %lu stops left out as not new", total.repeats);
    text_add(text, "\n");
}
