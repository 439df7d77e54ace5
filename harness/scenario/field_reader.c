/* Reading a key's value by its type and form. */
#include "harness/scenario/code.h"
#include "harness/scenario/keys.h"
#include "harness/scenario/stop.h"
#include "support/path.h"

#include <limits.h>
#include <string.h>

static bool read_word_set(struct reader *reader, const struct node *value, const struct key *key,
                          uint64_t *set)
{
    const char *words[CHAR_BIT * sizeof *set + 1] = {0};
    for (size_t i = 0; key_word(key, i); i++)
        words[i] = key_word(key, i);
    struct list list;
    if (!read_list(reader, value, &list))
        return false;
    for (size_t i = 0; i < list.count; i++) {
        unsigned index = 0;
        if (!read_keyword(reader, list.items[i], words, &index))
            return false;
        *set |= UINT64_C(1) << index;
    }
    return true;
}

static bool read_several(struct reader *reader, const struct node *value, const struct key *key,
                         void *target)
{
    void *field = (char *)target + key->field.offset;
    size_t *count = (void *)((char *)target + key->field.count_offset);
    if (key->type == KEY_WORD_SET)
        return read_word_set(reader, value, key, field);
    if (key->type == KEY_ARCH)
        return read_arches(reader, value, (const struct arch **)field);
    if (key->type == KEY_STOP)
        return read_stops(reader, value, (const struct stop_spec **)field, count);
    struct list list;
    return (key->form == FORM_LIST ? read_list : read_nonempty_list)(reader, value, &list) &&
           read_names(reader, list, (const struct name **)field, count);
}

static bool read_string(struct reader *reader, const struct node *value, const struct key *key,
                        void *field)
{
    struct name name;
    if (key->type == KEY_TEXT ? !read_text(reader, value, &name.text)
                              : !read_name(reader, value, &name))
        return false;
    if (key->type == KEY_SHORT_NAME && strlen(name.text) > key->most)
        return FAIL_AT(reader->error, value->place, "%s: the limit is %u bytes", reader->key,
                       (unsigned)key->most);
    if (key->is_path)
        name.text = path_beside(reader->arena, value->place.file, name.text);
    if (key->type == KEY_NAME)
        *(struct name *)field = name;
    else
        *(const char **)field = name.text;
    return true;
}

static bool read_bounded(struct reader *reader, const struct node *value, const struct key *key,
                         void *target)
{
    uint32_t number = 0;
    if (!read_number(reader, value, key->most ? (uint32_t)key->most : UINT32_MAX, &number))
        return false;
    key_set(key, target, number - key->origin);
    if (number >= key->least && (!key->step || number % key->step == 0))
        return true;
    if (key->refusal)
        return FAIL_AT(reader->error, value->place, "%s", key->refusal);
    return number < key->least ? FAIL_AT(reader->error, value->place, "'%s' must be at least %u",
                                         key->name, (unsigned)key->least)
                               : FAIL_AT(reader->error, value->place,
                                         "'%s' must be a multiple of %u", key->name, key->step);
}

bool read_field(struct reader *reader, const struct node *value, const struct key *key,
                void *target)
{
    void *field = (char *)target + key->field.offset;
    unsigned index = 0;
    if (key->form == FORM_LIST || key->form == FORM_NONEMPTY_LIST)
        return read_several(reader, value, key, target);
    if (key->form == FORM_BY_ARCH)
        return (key->type == KEY_HEX ? read_hex : read_assembly)(reader, value, field);
    if (key->form == FORM_SOLE && value->kind == NODE_LIST && value->count == 1)
        value = value->items[0];
    switch (key->type) {
    case KEY_WORD:
        if (!read_keyword(reader, value, key->words, &index))
            return false;
        key_set(key, target, key->values ? key->values[index] : index);
        return true;
    case KEY_NUMBER:
        return read_bounded(reader, value, key, target);
    case KEY_ADDRESS:
        return read_wide_number(reader, value, field);
    default:
        return read_string(reader, value, key, field);
    }
}
