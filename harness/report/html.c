/* One self-contained page. The files in page/ make it, and draw it from the cases as JSON. */
#include "harness/report/report.h"

#include "harness/result/json_values.h"
#include "harness/result/result_json.h"

/* The build makes these from page/. */
extern const unsigned char page_html[], page_css[], page_js[];

/** Only '<' can end a script element or change its parsing, and JSON has it only in strings. */
static void add_data(struct text *text, const char *name, size_t number, const char *json)
{
    text_add(text, "<script type=\"application/json\" id=\"%s-%zu\">", name, number);
    while (*json) {
        size_t length = strcspn(json, "<");
        text_add(text, "%.*s%s", (int)length, json, json[length] ? "\\u003c" : "");
        json += length + (json[length] == '<');
    }
    text_add(text, "</script>\n");
}

static void add_report(struct text *text, const struct report *report)
{
    const struct case_result *cases = report->list.cases.items;
    size_t count = report->list.cases.count;
    text_add(text, "%s<style>\n%s</style>\n", page_html, page_css);
    // A listing stands by itself, so that the browser parses it only when its case is opened.
    for (size_t i = 0; i < count; i++)
        if (cases[i].listing)
            add_data(text, "listing", i, cases[i].listing);
    struct text problems = {0};
    for (size_t i = 0; i < report->problems.count; i++)
        text_add(&problems, "%s\n", report->problems.items[i]);
    json_t *blames = json_object();
    for (size_t i = 0; i < BLAME_COUNT; i++)
        json_object_set_new(blames, blame_names[i], json_string(blame_phrases[i]));
    json_t *data =
        json_pack("{s:o, s:o, s:o, s:o}", "cases", cases_to_json(cases, count, JSON_FOR_USERS),
                  "groups", groups_to_json(report->groups), "blames", blames, "problems",
                  json_text(text_string(&problems)));
    struct arena arena = {0};
    add_data(text, "report", 0, json_compact(&arena, data));
    text_add(text, "<script>\n%s</script>\n", page_js);
    arena_deinit(&arena);
    json_decref(data);
    text_deinit(&problems);
}

static bool is_html_report(struct file_view file)
{
    return file_view_begins_like(file, "<!DOCTYPE html>*<title>truestack report</title>*");
}

const struct report_format html_format = {
    .option = "--html",
    .help = "also write it as one page, with the code",
    .kind = "an HTML report of truestack's",
    .is_of_kind = is_html_report,
    .has_listings = true,
    .add = add_report,
};
