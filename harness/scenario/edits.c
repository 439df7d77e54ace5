#include "harness/scenario/edits.h"

#include "harness/scenario/keys.h"
#include "harness/scenario/scenario.h"
#include "harness/scenario/word.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum {
    /** Numbers up to this far from zero are written in decimal. */
    DECIMAL_LIMIT = 4096
};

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

const struct key edit_keys[] = {
    {"set",
     KEY_TERM,
     {0},
     "A word or a register that has another value.",
     .needs = "to",
     .read = read_set},
    {"to", KEY_TERM, {0}, "That value.", .needs = "set", .read = read_to},
    {"unreadable",
     KEY_TERM,
     {0},
     "Reads that touch this place fail. `every` makes one walk with the first read failed, one "
     "with the second, and so on.",
     .words = WORDS("every"),
     .read = read_unreadable},
    {"size",
     KEY_NUMBER,
     {0},
     "How many bytes are unreadable.",
     .fallback = "The place's own size",
     .least = 1,
     .needs = "unreadable",
     .after = "unreadable",
     .read = read_size},
    {"cut",
     KEY_NUMBER,
     {0},
     "Only this many bytes from the true sp, and the modules, can be read. `every` makes one walk "
     "for each length that changes a read.",
     .words = WORDS("every"),
     .read = read_cut},
    {"withhold",
     KEY_NAME,
     {0},
     "These registers of frame 0 are unknown.",
     .form = FORM_NONEMPTY_LIST,
     .read = read_withhold},
    {0},
};

bool read_damage(struct reader *reader, const struct node *value, void *target)
{
    struct scenario *scenario = target;
    struct list list;
    if (!read_list(reader, value, &list))
        return false;
    if (list.count > EDIT_LIMIT)
        return FAIL_AT(reader->error, value->place, "more than %d edits", EDIT_LIMIT);
    struct edit *items = arena_allocate(reader->arena, list.count, sizeof *items);
    scenario->edits = items;
    scenario->edit_count = list.count;
    for (size_t i = 0; i < list.count; i++) {
        items[i].place = list.items[i]->place;
        if (!read_keys(reader, list.items[i], edit_keys, &items[i]))
            return false;
    }
    scenario->level = edits_default_level(items, list.count);
    return check_combination(reader, items, list.count);
}

static void write_term(struct emitter *emitter, const char *key, const struct term *term)
{
    bool is_negative = term->offset && -term->offset <= DECIMAL_LIMIT;
    uint64_t size = is_negative ? -term->offset : term->offset;
    struct text text = {0};
    text_add(&text, "%s", term->name ? term->name : "");
    if (is_negative || (term->name && size))
        text_add(&text, "%c", is_negative ? '-' : '+');
    if (size || !term->name)
        text_add(&text, size <= DECIMAL_LIMIT ? "%" PRIu64 : "0x%" PRIx64, size);
    emit_entry(emitter, key, text_string(&text));
    text_deinit(&text);
}

static void write_edit(struct emitter *emitter, const struct edit *edit)
{
    emit_mapping(emitter, STYLE_FLOW);
    switch (edit->kind) {
    case EDIT_SET:
        write_term(emitter, "set", &edit->target);
        write_term(emitter, "to", &edit->value);
        break;
    case EDIT_UNREADABLE:
        write_term(emitter, "unreadable", &edit->target);
        emit_number_entry(emitter, "size", edit->size);
        break;
    case EDIT_FAIL_EACH_READ:
        emit_entry(emitter, "unreadable", "every");
        break;
    case EDIT_CUT:
        write_term(emitter, "cut", &(struct term){.offset = edit->size});
        break;
    case EDIT_CUT_EVERYWHERE:
        emit_entry(emitter, "cut", "every");
        break;
    case EDIT_WITHHOLD:
        write_names(emitter, "withhold", edit->registers, edit->register_count);
        break;
    case EDIT_NONE:
        break;
    }
    emit_mapping_end(emitter);
}

void write_damage(struct emitter *emitter, const char *key, const void *target)
{
    const struct scenario *scenario = target;
    if (scenario->edit_count == 0)
        return;
    emit_text(emitter, key);
    emit_several(emitter, scenario->edit_count, STYLE_BLOCK);
    for (size_t i = 0; i < scenario->edit_count; i++)
        write_edit(emitter, &scenario->edits[i]);
    emit_several_end(emitter, scenario->edit_count);
}

enum level edits_default_level(const struct edit *edits, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (edits[i].kind != EDIT_SET)
            return LEVEL_HONEST;
    return LEVEL_EXACT;
}
