#include "harness/scenario/edits.h"

#include "harness/scenario/keys.h"
#include "harness/scenario/word.h"

#include <ctype.h>
#include <string.h>

static bool read_term(struct reader *reader, const struct node *node, struct term *term)
{
    struct name name;
    if (!read_name(reader, node, &name))
        return false;
    *term = (struct term){.place = name.place};
    size_t length = isdigit((unsigned char)*name.text) ? 0 : strcspn(name.text, "+-");
    const char *rest = name.text + length;
    if (length > 0)
        term->name = trimmed_copy(reader->arena, name.text, length);
    if (!*rest)
        return true;
    bool is_negative = *rest == '-';
    rest += is_negative || *rest == '+';
    rest = trimmed_copy(reader->arena, rest, strlen(rest));
    const char *problem = number_parse(rest, &term->offset);
    term->offset = is_negative ? -term->offset : term->offset;
    return !problem || FAIL_AT(reader->error, name.place, "'%.80s' %s", rest, problem);
}

static bool take_kind(struct reader *reader, struct edit *edit, enum edit_kind kind)
{
    bool is_first = edit->kind == EDIT_NONE;
    edit->kind = kind;
    return is_first || FAIL_AT(reader->error, edit->place,
                               "an edit does one thing; give '%s' an item of its own", reader->key);
}

static bool says_every(const struct node *node)
{
    return keyword_equal(node->text, "every");
}

static bool read_set(struct reader *reader, const struct node *value, void *target)
{
    struct edit *edit = target;
    return take_kind(reader, edit, EDIT_SET) && read_term(reader, value, &edit->target);
}

static bool read_to(struct reader *reader, const struct node *value, void *target)
{
    return read_term(reader, value, &((struct edit *)target)->value);
}

static bool read_unreadable(struct reader *reader, const struct node *value, void *target)
{
    struct edit *edit = target;
    if (says_every(value))
        return take_kind(reader, edit, EDIT_FAIL_EACH_READ);
    return take_kind(reader, edit, EDIT_UNREADABLE) && read_term(reader, value, &edit->target);
}

static bool read_size(struct reader *reader, const struct node *value, void *target)
{
    struct edit *edit = target;
    return read_number(reader, value, UINT32_MAX, &edit->size) &&
           ((edit->size > 0 && edit->kind == EDIT_UNREADABLE) ||
            FAIL_AT(reader->error, value->place, "'size' needs a place, and at least one byte"));
}

static bool read_cut(struct reader *reader, const struct node *value, void *target)
{
    struct edit *edit = target;
    if (says_every(value))
        return take_kind(reader, edit, EDIT_CUT_EVERYWHERE);
    return take_kind(reader, edit, EDIT_CUT) && read_number(reader, value, UINT32_MAX, &edit->size);
}

static bool read_withhold(struct reader *reader, const struct node *value, void *target)
{
    struct edit *edit = target;
    struct list list;
    return take_kind(reader, edit, EDIT_WITHHOLD) && read_nonempty_list(reader, value, &list) &&
           read_names(reader, list, &edit->registers, &edit->register_count);
}

static bool check_combination(struct reader *reader, const struct edit *edits, size_t count)
{
    size_t cuts = 0;
    size_t exhaustive = 0;
    for (const struct edit *edit = edits; edit < edits + count; edit++) {
        cuts += edit->kind == EDIT_CUT || edit->kind == EDIT_CUT_EVERYWHERE;
        exhaustive += edit->kind == EDIT_FAIL_EACH_READ || edit->kind == EDIT_CUT_EVERYWHERE;
        if (edit->kind == EDIT_NONE)
            return FAIL_AT(reader->error, edit->place,
                           "an edit needs 'set', 'unreadable', 'cut' or 'withhold'");
        if (cuts > 1 || exhaustive > 1)
            return FAIL_AT(reader->error, edit->place, "only one edit may %s",
                           cuts > 1 ? "be a cut" : "say 'every'");
    }
    return true;
}

bool read_edits(struct reader *reader, const struct node *value, const struct edit **edits,
                size_t *count)
{
    static const struct key keys[] = {
        {.name = "set", .read = read_set, .needs = "to"},
        {.name = "to", .read = read_to, .needs = "set"},
        {.name = "unreadable", .read = read_unreadable},
        {.name = "size", .read = read_size, .needs = "unreadable"},
        {.name = "cut", .read = read_cut},
        {.name = "withhold", .read = read_withhold},
        {0},
    };
    struct list list;
    if (!read_list(reader, value, &list))
        return false;
    if (list.count > EDIT_LIMIT)
        return FAIL_AT(reader->error, value->place, "more than %d edits", EDIT_LIMIT);
    struct edit *items = arena_allocate(reader->arena, list.count, sizeof *items);
    *edits = items;
    *count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        items[i].place = list.items[i]->place;
        if (!read_keys(reader, list.items[i], keys, &items[i]))
            return false;
    }
    return check_combination(reader, items, list.count);
}

enum level edits_default_level(const struct edit *edits, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (edits[i].kind != EDIT_SET)
            return LEVEL_HONEST;
    return LEVEL_EXACT;
}
