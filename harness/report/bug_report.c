#include "harness/report/bug_report.h"

enum {
    /** A longer text is left to its file. */
    QUOTED_SIZE_LIMIT = 3000,
    SHORTEST_FENCE = 3,
};

/** For text that is not ours, outside a block. */
static void add_escaped(struct text *text, const char *words)
{
    struct name_text line = printable_name(words);
    for (const char *at = line.text; *at; at++)
        text_add(text, "%s%c", strchr("\\`*_[]<>#&|~!@$", *at) ? "\\" : "", *at);
}

static void add_fence(struct text *text, const char *content)
{
    size_t length = SHORTEST_FENCE;
    for (const char *at = content; (at = strchr(at, '`')); at += strspn(at, "`"))
        length = strspn(at, "`") < length ? length : strspn(at, "`") + 1;
    while (length-- > 0)
        text_add(text, "`");
}

/** Quotes the first `size` bytes. */
static void add_block(struct text *text, const char *language, const char *content, size_t size)
{
    add_fence(text, content);
    text_add(text, "%s\n%.*s%s", language, (int)size, content,
             size > 0 && content[size - 1] == '\n' ? "" : "\n");
    add_fence(text, content);
    text_add(text, "\n\n");
}

static void add_opening(struct text *text, const struct bug_report *report)
{
    const struct finding_result *finding = report->finding;
    text_add(text, "# ");
    add_escaped(text, report->unwinder);
    text_add(text, " on %s: %s in ", report->result.arch,
             diagnosis_text(finding->kind.diagnosis, finding->kind.distance).text);
    add_escaped(text, finding_name(finding));
    if (finding->source) {
        text_add(text, ", at ");
        add_escaped(text, finding->source);
    }
    text_add(text,
             "\n\ntruestack runs a program in an emulator, learns the true call stack from the "
             "execution, and has an unwinder walk at each instruction. Here the verdict is `%s`, "
             "and the blame lies with %s.\n\n## Versions\n\n",
             verdict_names[finding->kind.verdict], blame_phrases[finding->kind.blame]);
    struct text versions = {0};
    text_add(&versions, "%s %s\n%s", report->unwinder,
             report->result.version ? report->result.version : "(it declares no version)",
             report->versions);
    add_block(text, "text", versions.bytes, versions.length);
    text_deinit(&versions);
}

/** The file begins with comments on itself, and ends with every frame's registers. */
static void add_expected(struct text *text, const char *frames)
{
    const char *first = frames ? strstr(frames, "\n#0") : NULL;
    const char *end = first ? strstr(first, "\nregisters:") : NULL;
    text_add(text, "## Expected\n\n");
    if (!end || end - first > QUOTED_SIZE_LIMIT) {
        text_add(text, "The frames on the left of the next table.\n\n");
        return;
    }
    text_add(text, "These frames. `frames.txt` has their registers.\n\n");
    add_block(text, "text", first + 1, (size_t)(end - first));
}

void add_bug_report(struct text *text, const struct bug_report *report)
{
    const struct finding_result *finding = report->finding;
    add_opening(text, report);
    add_expected(text, report->frames);
    text_add(text, "## Got\n\n");
    add_block(text, "text", finding->explanation, strlen(finding->explanation));
    text_add(text, "## To reproduce\n\nIn this folder:\n\n");
    add_block(text, "sh", report->command, strlen(report->command));
    if (strlen(report->scenario) <= QUOTED_SIZE_LIMIT) {
        text_add(text, "`" BUG_REPORT_SCENARIO "` is:\n\n");
        add_block(text, "yaml", report->scenario, strlen(report->scenario));
    }
    if (report->why_no_core) {
        text_add(text, "There is no core file: ");
        add_escaped(text, report->why_no_core);
        text_add(text, ".\n");
        return;
    }
    text_add(text, "Without truestack, give `program` and `core` to the unwinder. They are the "
                   "process at that instruction, and `backtrace.gdb` opens them in gdb.");
    if (finding->replay_stops[1]) {
        text_add(text, " The core alone will not show the fault, which needs an earlier walk, at ");
        add_escaped(text, finding->replay_stops[0]);
        text_add(text, ".");
    }
    text_add(text, "\n");
}
