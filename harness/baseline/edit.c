#include "harness/baseline/edit.h"

#include <stdlib.h>
#include <string.h>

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

struct new_value {
    const struct node *node;
    const char *text;
};

static int by_place(const void *left, const void *right)
{
    struct place a = ((const struct new_value *)left)->node->place;
    struct place b = ((const struct new_value *)right)->node->place;
    return a.line != b.line ? (int)a.line - (int)b.line : (int)a.column - (int)b.column;
}

static bool change_values(struct editor *editor, const struct baseline_entry *entry,
                          const struct entry_edit *edit)
{
    struct text number = {0};
    text_add(&number, "%u", edit->pcs);
    struct new_value values[3];
    size_t count = 0;
    if (edit->pcs)
        values[count++] = (struct new_value){entry->pcs_node, number.bytes};
    if (edit->offsets)
        values[count++] = (struct new_value){entry->offsets_node, edit->offsets};
    if (edit->registers)
        values[count++] = (struct new_value){entry->registers_node, edit->registers};
    qsort(values, count, sizeof *values, by_place);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = replace_at(editor, values[i].node, values[i].node->text, values[i].text);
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
    } else if (edit_changes_values(edit)) {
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

/** If it succeeds, call finish_editing(). */
static bool start_editing(struct editor *editor, struct text *result,
                          const struct baseline *baseline, struct error *error)
{
    struct place place = {.file = baseline->path};
    const char *text = baseline->text;
    *editor = (struct editor){
        .baseline = baseline,
        .result = result,
        .indent = DEFAULT_INDENT,
        .newline = strstr(text, "\r\n") ? "\r\n" : "\n",
    };
    if (strlen(text) != baseline->size)
        return FAIL_AT(error, place, "not updated: save it as UTF-8 first");
    if (strchr(text, '\r') && !strchr(text, '\n'))
        return FAIL_AT(error, place, "not updated: its lines end in CR alone; save it with LF");
    text = without_prefix(text, BYTE_ORDER_MARK);
    add_span(editor, baseline->text, text);
    for (; *text; text += *text == '\n') {
        *VECTOR_ADD(&editor->lines) = text;
        text = strchrnul(text, '\n');
    }
    *VECTOR_ADD(&editor->lines) = text;
    return true;
}

/** `is_edited` says whether every line was where it was expected. */
static bool finish_editing(struct editor *editor, bool is_edited, const struct entry_edit *edits,
                           struct error *error)
{
    struct place place = {.file = editor->baseline->path};
    if (is_edited)
        copy_until(editor, editor->lines.count - 1);
    free((void *)editor->lines.items);
    if (editor->result->length > YAML_SIZE_LIMIT)
        return FAIL_AT(error, place, "not updated: it would pass the limit of %d MiB",
                       YAML_SIZE_LIMIT >> 20);
    return (is_edited &&
            baseline_reads_back(editor->result, editor->baseline, edits, editor->changes)) ||
           FAIL_AT(error, place,
                   "not updated, lest something be lost: each entry must begin a line with '- ', "
                   "and one that has to change must share no anchor with another");
}

bool baseline_edit(struct text *result, const struct baseline *baseline,
                   const struct entry_edit *edits, struct baseline_changes *changes,
                   struct error *error)
{
    struct editor editor;
    if (!start_editing(&editor, result, baseline, error))
        return false;
    editor.changes = changes;
    bool ok = open_list(&editor);
    for (size_t i = 0; ok && i < baseline->count; i++)
        ok = edit_entry(&editor, &baseline->entries[i], &edits[i]);
    if (ok)
        add_entries(&editor, &edits[baseline->count].additions);
    return finish_editing(&editor, ok, edits, error);
}

/** Where the line's comment begins, or else where it ends. */
static const char *end_of_content(const char *line)
{
    char quote = '\0';
    const char *at = line;
    for (; !strchr("\r\n", *at); at++) {
        bool begins_word = at == line || strchr(" \t", at[-1]);
        if (*at == '#' && begins_word && !quote)
            break;
        if (quote ? *at == quote : strchr("'\"", *at) && (begins_word || at[-1] == *at))
            quote = (char)(quote ? '\0' : *at);
    }
    return at;
}

/** The first of `lines` that says what `line` does, or NULL. */
static const char *find_line(const char *lines, const char *line)
{
    const char *end = end_of_content(line);
    line += strspn(line, " ");
    while (end > line && strchr(" \t", end[-1]))
        end--;
    size_t length = (size_t)(end - line);
    for (; *lines; lines = strchr(lines, '\n') + 1)
        if (strncmp(lines + indent_of(lines), line, length) == 0 &&
            lines[indent_of(lines) + length] == '\n')
            return lines;
    return NULL;
}

/** Adds new lines up to `end`. `comment` is for the last, and may be NULL. */
static void add_new_lines(struct editor *editor, const char **lines, const char *end,
                          const char *comment)
{
    while (*lines < end) {
        size_t length = strcspn(*lines, "\n");
        end_line(editor);
        text_add(editor->result, "%*s%.*s", (int)editor->indent, "", (int)length, *lines);
        *lines += length + 1;
        if (comment && *lines == end)
            text_add(editor->result, "  %.*s", (int)strcspn(comment, "\r\n"), comment);
        text_add(editor->result, "%s", editor->newline);
    }
}

/** Passes one line of the old section, and the comments above it. */
static void replace_line(struct editor *editor, size_t line, const char **rest)
{
    const char *old = editor->lines.items[line];
    const char *comment = *end_of_content(old) == '#' ? end_of_content(old) : NULL;
    const char *same = comment || line > editor->line ? find_line(*rest, old) : NULL;
    if (same)
        add_new_lines(editor, rest, same, NULL);
    copy_until(editor, line);
    if (same)
        add_new_lines(editor, rest, strchr(same, '\n') + 1, comment);
    else if (comment)
        text_add(editor->result, "%*s# %.*s%s", (int)editor->indent, "",
                 (int)strcspn(old + indent_of(old), "\r\n"), old + indent_of(old), editor->newline);
    editor->line = line + 1;
}

static bool is_inside_key(const struct editor *editor, size_t line)
{
    const char *text = editor->lines.items[line];
    return !is_past_the_end(editor, line) &&
           (indent_of(text) > editor->indent || begins_entry(text));
}

bool baseline_replace_section(struct text *result, const struct baseline *baseline,
                              const struct written_section *section, struct error *error)
{
    struct editor editor;
    if (!start_editing(&editor, result, baseline, error))
        return false;
    const struct node *key = section->key ? section->key : baseline->list_key;
    const char *rest = text_string(&section->text);
    editor.changes = &(struct baseline_changes){0};
    editor.indent = key->place.column - 1;
    bool ok = !is_past_the_end(&editor, key->place.line - 1);
    if (ok && section->key) {
        copy_until(&editor, key->place.line - 1);
        do
            replace_line(&editor, next_content(&editor), &rest);
        while (is_inside_key(&editor, next_content(&editor)));
    } else if (ok) {
        // The end of the document may be marked.
        size_t end = key->place.line;
        while (!is_past_the_end(&editor, end) && strncmp(editor.lines.items[end], "...", 3) != 0)
            end++;
        copy_until(&editor, end);
        end_line(&editor);
        text_add(result, "%*s# %s. Updates rewrite this.%s", (int)editor.indent, "",
                 section->heading, editor.newline);
    }
    add_new_lines(&editor, &rest, rest + strlen(rest), NULL);
    struct entry_edit *none = allocate(baseline->count + 1, sizeof *none);
    ok = finish_editing(&editor, ok, none, error);
    free(none);
    return ok;
}
