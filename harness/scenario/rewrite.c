#include "harness/scenario/rewrite.h"

#include "harness/scenario/node.h"
#include "support/alloc.h"
#include "support/file.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

struct line {
    const char *text;
    /** Without its line ending. */
    int length;
    /** How many of its characters lie before the end of its last token. */
    size_t used;
    /* The comments that go above it and after it. */
    struct text above;
    struct text after;
};

/** Lines count from 0. */
struct document {
    VECTOR(struct line) lines;
    const struct node *core;
    /** Of the key `core`. */
    size_t first;
    int indent;
    /** Just past its value. */
    size_t end;
};

static void document_deinit(struct document *document)
{
    for (size_t i = 0; i < document->lines.count; i++) {
        text_deinit(&document->lines.items[i].above);
        text_deinit(&document->lines.items[i].after);
    }
    free(document->lines.items);
}

/** The index of the key in the mapping's items, or their count. */
static size_t find_key(const struct node *mapping, const char *key)
{
    size_t i = 0;
    while (i < mapping->count && strcmp(mapping->items[i]->text, key) != 0)
        i += 2;
    return i < mapping->count ? i : mapping->count;
}

/** libyaml reports no comments, but they are all that lies outside its tokens. */
static bool mark_tokens(struct document *document, const char *text, size_t size)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        abort();
    yaml_parser_set_input_string(&parser, (const uint8_t *)text, size);
    bool ok = true;
    for (yaml_token_t token; ok && yaml_parser_scan(&parser, &token) && token.type != YAML_NO_TOKEN;
         yaml_token_delete(&token)) {
        if (token.start_mark.index == token.end_mark.index || token.type == YAML_DOCUMENT_END_TOKEN)
            continue;
        ok = token.end_mark.line < document->lines.count;
        for (size_t i = token.start_mark.line; ok && i <= token.end_mark.line; i++)
            document->lines.items[i].used =
                i < token.end_mark.line ? SIZE_MAX : token.end_mark.column;
    }
    yaml_parser_delete(&parser);
    return ok;
}

static bool document_read(struct document *document, struct arena *arena, const char *path,
                          const char *text, size_t size, struct error *error)
{
    const struct node *root = NULL;
    if (!node_parse(&root, arena, path, (const uint8_t *)text, size, error))
        return false;
    const char *at = text;
    do {
        int length = (int)strcspn(at, "\n");
        *VECTOR_ADD(&document->lines) =
            (struct line){.text = at, .length = length - (length && at[length - 1] == '\r')};
        at += length + 1;
    } while (at <= text + size);
    size_t key = find_key(root, "core");
    if (root->is_flow || key == root->count || strlen(text) != size ||
        !mark_tokens(document, text, size))
        return FAIL_AT(error, (struct place){.file = path},
                       "--update keeps the file's text, so it must be in UTF-8, with 'core:' on a "
                       "line of its own");
    document->core = root->items[key + 1];
    document->first = root->items[key]->place.line - 1;
    document->indent = (int)root->items[key]->place.column - 1;
    document->end =
        key + 2 < root->count ? root->items[key + 2]->place.line - 1 : document->lines.count;
    while (document->end > document->first + 1 && !document->lines.items[document->end - 1].used)
        document->end--;
    return true;
}

/** With the spaces before it. */
static const char *comment_of(const struct line *line, int *length)
{
    const char *at = line->text;
    const char *end = at + line->length;
    at = without_prefix(at, BYTE_ORDER_MARK);
    // Columns count characters, and UTF-8 goes on with bytes of the form 10xxxxxx.
    for (size_t column = 0; column < line->used && at < end; column++)
        for (at++; at < end && (*at & 0xc0) == 0x80;)
            at++;
    *length = memchr(at, '#', (size_t)(end - at)) ? (int)(end - at) : 0;
    return at;
}

static uint64_t line_of(const struct node *list, size_t index)
{
    return list->items[index]->place.line - 1;
}

/** What tells a list's items apart from one import to the next, and grows along the list. */
static uint64_t identity_of(const struct node *list, size_t index)
{
    const struct node *item = list->items[index];
    size_t key = find_key(item, "at");
    key = key < item->count ? key : find_key(item, "start");
    return key + 1 < item->count ? strtoull(item->items[key + 1]->text, NULL, 0) : index;
}

/** How many of the list's items have a measure of at most `limit`. */
static size_t count_up_to(const struct node *list, uint64_t (*measure)(const struct node *, size_t),
                          uint64_t limit)
{
    size_t low = 0;
    for (size_t high = list->kind == NODE_LIST ? list->count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (measure(list, middle) <= limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/** The line of `fresh` that has what the old line has, or the nearest thing before that. */
static struct line *counterpart(const struct document *old, size_t line,
                                const struct document *fresh)
{
    size_t key = old->core->count;
    for (size_t i = 0; i < old->core->count && line_of(old->core, i) <= line; i += 2)
        key = i;
    size_t fresh_key = key < old->core->count ? find_key(fresh->core, old->core->items[key]->text)
                                              : fresh->core->count;
    if (fresh_key == fresh->core->count)
        return &fresh->lines.items[fresh->first];
    const struct node *list = old->core->items[key + 1];
    const struct node *fresh_list = fresh->core->items[fresh_key + 1];
    size_t count = count_up_to(list, line_of, line);
    count = count ? count_up_to(fresh_list, identity_of, identity_of(list, count - 1)) : 0;
    return &fresh->lines
                .items[count ? line_of(fresh_list, count - 1) : line_of(fresh->core, fresh_key)];
}

static void move_comments(const struct document *old, const struct document *fresh,
                          const char *ending)
{
    for (size_t i = old->first, next = i; i < old->end; i++) {
        int length = 0;
        const char *comment = comment_of(&old->lines.items[i], &length);
        while (next + 1 < old->end && (next < i || !old->lines.items[next].used))
            next++;
        if (length && next == i)
            text_add(&counterpart(old, i, fresh)->after, "%.*s", length, comment);
        else if (next > i)
            text_add(&counterpart(old, next, fresh)->above, "%.*s%s", length, comment, ending);
    }
}

static void splice(struct text *result, const struct document *old, const struct document *fresh)
{
    const char *text = old->lines.items->text;
    const char *ending = strstr(text, "\r\n") ? "\r\n" : "\n";
    move_comments(old, fresh, ending);
    text_add(result, "%.*s", (int)(old->lines.items[old->first].text - text), text);
    for (const struct line *line = &fresh->lines.items[fresh->first];
         line < &fresh->lines.items[fresh->end]; line++)
        text_add(result, "%s%*s%.*s%s%s", text_string(&line->above), old->indent, "", line->length,
                 line->text, text_string(&line->after), ending);
    if (old->end < old->lines.count)
        text_add(result, "%s", old->lines.items[old->end].text);
}

bool scenario_rewrite_core(struct text *result, const char *path, const struct text *fresh,
                           struct error *error)
{
    struct arena arena = {0};
    struct document before = {0};
    struct document after = {0};
    uint8_t *bytes = NULL;
    size_t size = 0;
    bool ok = file_read(&arena, path, YAML_SIZE_LIMIT, &bytes, &size, error) &&
              document_read(&before, &arena, path, (const char *)bytes, size, error) &&
              document_read(&after, &arena, path, text_string(fresh), fresh->length, error);
    if (ok)
        splice(result, &before, &after);
    // An alias may have led into the old core.
    const struct node *root = NULL;
    ok = ok &&
         (node_parse(&root, &arena, path, (const uint8_t *)result->bytes, result->length, error) ||
          FAIL_AT(error, (struct place){.file = path}, "it cannot be updated in place: %s",
                  error->message));
    document_deinit(&before);
    document_deinit(&after);
    arena_deinit(&arena);
    return ok;
}
