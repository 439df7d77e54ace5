#include "harness/baseline/edit.h"

#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

enum {
    UTF8_TAIL_MASK = 0xc0,
    UTF8_TAIL = 0x80,
    DEFAULT_INDENT = 2,
};

struct editor {
    const struct baseline *baseline;
    struct text *result;
    struct baseline_changes *changes;
    /** Where each line begins, and then where the text ends. */
    VECTOR(const char *) lines;
    /** The first that has not been dealt with. */
    size_t line;
    /** How many bytes of it have. */
    size_t column;
    /** Of the dashes that begin entries. */
    size_t indent;
    const char *newline;
};

static bool is_past_the_end(const struct editor *editor, size_t line)
{
    return line + 1 >= editor->lines.count;
}

static size_t indent_of(const char *line)
{
    return strspn(line, " ");
}

static bool is_blank(const char *line)
{
    return strchr("\r\n", line[strspn(line, " \t")]) != NULL;
}

static bool is_comment(const char *line)
{
    return line[strspn(line, " \t")] == '#';
}

static bool begins_entry(const char *line)
{
    line += indent_of(line);
    return line[0] == '-' && strchr(" \t\r\n", line[1]);
}

static void add_span(struct editor *editor, const char *start, const char *end)
{
    text_add(editor->result, "%.*s", (int)(end - start), start);
}

static void copy_until(struct editor *editor, size_t line)
{
    if (line == editor->line)
        return;
    add_span(editor, editor->lines.items[editor->line] + editor->column, editor->lines.items[line]);
    editor->line = line;
    editor->column = 0;
}

static void end_line(struct editor *editor)
{
    const struct text *result = editor->result;
    if (result->length > 0 && result->bytes[result->length - 1] != '\n' &&
        strcmp(result->bytes, BYTE_ORDER_MARK) != 0)
        text_add(editor->result, "%s", editor->newline);
}

/** The next line that is neither blank nor a comment. */
static size_t next_content(const struct editor *editor)
{
    size_t line = editor->line;
    while (!is_past_the_end(editor, line) &&
           (is_blank(editor->lines.items[line]) || is_comment(editor->lines.items[line])))
        line++;
    return line;
}

/** The line after the entry that begins here: what is indented further than its dash is its own. */
static size_t end_of_entry(const struct editor *editor)
{
    size_t end = editor->line + 1;
    for (size_t line = end; !is_past_the_end(editor, line); line++) {
        const char *text = editor->lines.items[line];
        if (!is_blank(text) && indent_of(text) > editor->indent)
            end = line + 1;
        else if (!is_blank(text) && !is_comment(text))
            break;
    }
    return end;
}

/** Copies up to the first `old` from `node` on, which must be in its line, and adds `new`. */
static bool replace_at(struct editor *editor, const struct node *node, const char *old,
                       const char *new)
{
    size_t line = node->place.line - 1;
    if (line < editor->line || is_past_the_end(editor, line))
        return false;
    copy_until(editor, line);
    const char *start = editor->lines.items[line];
    const char *end = editor->lines.items[line + 1];
    const char *at = start;
    // Columns count characters.
    for (unsigned column = 1; column < node->place.column && at < end;)
        column += (*++at & UTF8_TAIL_MASK) != UTF8_TAIL;
    at = memmem(at, (size_t)(end - at), old, strlen(old));
    if (!at || at < start + editor->column)
        return false;
    add_span(editor, start + editor->column, at);
    text_add(editor->result, "%s", new);
    editor->column = (size_t)(at - start) + strlen(old);
    return true;
}

static bool replace_and_end_line(struct editor *editor, const struct node *node, const char *old,
                                 const char *new)
{
    if (!replace_at(editor, node, old, new))
        return false;
    copy_until(editor, editor->line + 1);
    return true;
}

static void add_entries(struct editor *editor, const struct text *additions)
{
    for (const char *line = text_string(additions); *line; line = strchr(line, '\n') + 1) {
        end_line(editor);
        text_add(editor->result, "%*s- %.*s%s", (int)editor->indent, "", (int)strcspn(line, "\n"),
                 line, editor->newline);
        editor->changes->added++;
    }
}

static void remove_entry(struct editor *editor, const struct baseline_entry *entry, size_t end)
{
    const char **lines = editor->lines.items;
    bool has_words = entry->common.known.why || entry->link ||
                     memchr(lines[editor->line], '#', (size_t)(lines[end] - lines[editor->line]));
    if (has_words)
        text_add(editor->result, "%*s# No longer so:%s", (int)editor->indent, "", editor->newline);
    for (size_t line = editor->line; has_words && line < end; line++) {
        size_t indent = indent_of(lines[line]);
        text_add(editor->result, "%*s# ", (int)editor->indent, "");
        add_span(editor, lines[line] + (indent < editor->indent ? indent : editor->indent),
                 lines[line + 1]);
    }
    editor->line = end;
    editor->changes->removed++;
    editor->changes->kept_as_comments += has_words;
}

static bool precedes(struct place a, struct place b)
{
    return a.line != b.line ? a.line < b.line : a.column < b.column;
}

static bool change_values(struct editor *editor, const struct baseline_entry *entry,
                          const struct entry_edit *edit)
{
    struct text number = {0};
    text_add(&number, "%u", edit->pcs);
    const struct node *nodes[] = {edit->pcs ? entry->pcs_node : NULL,
                                  edit->offsets ? entry->offsets_node : NULL};
    const char *values[] = {number.bytes, edit->offsets};
    size_t first = nodes[0] && nodes[1] && precedes(nodes[1]->place, nodes[0]->place);
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT_OF(nodes); i++) {
        const struct node *node = nodes[i ^ first];
        ok = !node || replace_at(editor, node, node->text, values[i ^ first]);
    }
    text_deinit(&number);
    return ok;
}

static bool edit_entry(struct editor *editor, const struct baseline_entry *entry,
                       const struct entry_edit *edit)
{
    copy_until(editor, next_content(editor));
    if (!begins_entry(editor->lines.items[editor->line]))
        return false;
    editor->indent = indent_of(editor->lines.items[editor->line]);
    size_t end = end_of_entry(editor);
    if (edit->is_removed) {
        remove_entry(editor, entry, end);
    } else if (edit->pcs || edit->offsets) {
        if (!change_values(editor, entry, edit) || editor->line >= end)
            return false;
        editor->changes->changed++;
    }
    copy_until(editor, end);
    add_entries(editor, &edit->additions);
    return true;
}

/** Goes past the line of `known:`, which it adds if need be. */
static bool open_list(struct editor *editor)
{
    const struct baseline *baseline = editor->baseline;
    if (baseline->list && baseline->list->is_flow && baseline->count == 0)
        return replace_and_end_line(editor, baseline->list, "[]", "");
    if (baseline->list_key)
        return replace_and_end_line(editor, baseline->list_key, ":", ":");
    bool is_empty = is_past_the_end(editor, next_content(editor));
    copy_until(editor, editor->lines.count - 1);
    end_line(editor);
    if (is_empty)
        text_add(editor->result,
                 "# Known failures, for `truestack run --baseline`. Give any entry a `why` or a "
                 "`link`.%sformat: %d%s",
                 editor->newline, BASELINE_FORMAT, editor->newline);
    text_add(editor->result, "known:%s", editor->newline);
    return true;
}

static bool edit_lines(struct editor *editor, const struct entry_edit *edits)
{
    const struct baseline *baseline = editor->baseline;
    const char *text = baseline->text;
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        text += strlen(BYTE_ORDER_MARK);
    add_span(editor, baseline->text, text);
    for (; *text; text += *text == '\n') {
        *VECTOR_ADD(&editor->lines) = text;
        text = strchrnul(text, '\n');
    }
    *VECTOR_ADD(&editor->lines) = text;

    if (!open_list(editor))
        return false;
    for (size_t i = 0; i < baseline->count; i++)
        if (!edit_entry(editor, &baseline->entries[i], &edits[i]))
            return false;
    add_entries(editor, &edits[baseline->count].additions);
    copy_until(editor, editor->lines.count - 1);
    return true;
}

bool baseline_edit(struct text *result, const struct baseline *baseline,
                   const struct entry_edit *edits, struct baseline_changes *changes,
                   struct error *error)
{
    struct place place = {.file = baseline->path};
    if (strlen(baseline->text) != baseline->size)
        return FAIL_AT(error, place, "not updated: save it as UTF-8 first");
    if (strchr(baseline->text, '\r') && !strchr(baseline->text, '\n'))
        return FAIL_AT(error, place, "not updated: its lines end in CR alone; save it with LF");
    struct editor editor = {
        .baseline = baseline,
        .result = result,
        .changes = changes,
        .indent = DEFAULT_INDENT,
        .newline = strstr(baseline->text, "\r\n") ? "\r\n" : "\n",
    };
    bool ok = edit_lines(&editor, edits);
    free((void *)editor.lines.items);
    if (result->length > YAML_SIZE_LIMIT)
        return FAIL_AT(error, place, "not updated: it would pass the limit of %d MiB",
                       YAML_SIZE_LIMIT >> 20);
    return (ok && baseline_reads_back(result, baseline, edits, changes)) ||
           FAIL_AT(error, place,
                   "not updated, lest something be lost: each entry must begin a line with '- ', "
                   "and one that has to change must share no anchor with another");
}
