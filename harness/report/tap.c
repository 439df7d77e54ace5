#include "harness/report/tap.h"

#include "harness/report/terminal.h"

static bool is_control(char letter)
{
    return (unsigned char)letter < ' ' || letter == '\x7f';
}

/** A bare '#' would begin a directive, and a line break another result. */
static void add_description(struct text *text, const char *words)
{
    text_add(text, "%s", words && *words ? " " : "");
    for (; words && *words; words++)
        text_add(text, "%s%c", strchr("#\\", *words) ? "\\" : "",
                 is_control(*words) ? '?' : *words);
}

void tap_add_start(struct text *text)
{
    text_add(text, "TAP version 13\n");
}

void tap_add_comment(struct text *text, const char *lines)
{
    while (*lines) {
        text_add(text, *lines == '\n' ? "#" : "# ");
        for (; *lines && *lines != '\n'; lines++)
            text_add(text, "%c", is_control(*lines) ? '?' : *lines);
        text_add(text, "\n");
        lines += *lines == '\n';
    }
}

void tap_add_case(struct text *text, const struct case_result *result, size_t number)
{
    enum status status = result->status;
    bool is_ok = status == STATUS_PASS || status == STATUS_UNSUPPORTED;
    text_add(text, "%sok %zu -", is_ok ? "" : "not ", number);
    add_description(text, result->scenario);
    add_description(text, result->arch);
    add_description(text, result->unwinder);
    if (status == STATUS_UNSUPPORTED) {
        text_add(text, " # SKIP");
        add_description(text, result->reason);
    }
    // To TAP a TODO that passes is no failure, so an unexpected pass is a plain "not ok".
    text_add(text, "%s\n", status == STATUS_XFAIL ? " # TODO known failure" : "");

    struct text details = {0};
    terminal_add_case(&details, result, &(struct terminal_style){.is_alone = true});
    tap_add_comment(text, text_string(&details));
    text_deinit(&details);
}

void tap_add_end(struct text *text, const struct report *report)
{
    size_t case_count = report->list.cases.count;
    for (size_t i = 0; i < report->problems.count; i++) {
        text_add(text, "not ok %zu -", ++case_count);
        add_description(text, report->problems.items[i]);
        text_add(text, "\n");
    }
    text_add(text, "1..%zu%s\n", case_count, case_count ? "" : " # SKIP this shard has no case");
}
