#include "harness/scenario/keys.h"

#include "harness/scenario/word.h"
#include "support/alloc.h"
#include "support/words.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/** The entries of a mapping and of those merged into it, by position in the table. */
struct entries {
    const struct key *table;
    const struct node *keys[KEY_LIMIT];
    const struct node *values[KEY_LIMIT];
    /** Mappings still to search; the last has the highest priority. */
    VECTOR(const struct node *) pending;
};

bool is_merge_key(const struct node *key)
{
    return key->is_plain && strcmp(key->text, "<<") == 0;
}

static bool lacks_space_after_colon(const struct node *node)
{
    return node->is_plain && strchr(node->text, ':');
}

static bool refuse_colon(struct reader *reader, const struct node *node)
{
    return FAIL_AT(reader->error, node->place, "'%.80s' needs a space after the colon", node->text);
}

bool require_mapping(struct reader *reader, const struct node *node)
{
    if (node->kind == NODE_MAPPING)
        return true;
    return lacks_space_after_colon(node) ? refuse_colon(reader, node)
                                         : refuse_type(reader, node, "keys and values");
}

/** KEY_LIMIT if the table has no such key. */
static size_t key_index(const struct key *table, const char *name)
{
    for (size_t i = 0; table[i].name; i++) {
        assert(i < KEY_LIMIT);
        if (keyword_equal(name, table[i].name))
            return i;
    }
    return KEY_LIMIT;
}

static bool refuse_key(struct reader *reader, const struct key *table, const struct node *mapping,
                       size_t item)
{
    const struct node *key = mapping->items[item];
    if (lacks_space_after_colon(key))
        return refuse_colon(reader, key);
    // Inside { }, what follows a comma is the next key, whatever the writer meant.
    if (mapping->is_flow && item > 0 && node_is_null(mapping->items[item + 1]) &&
        *mapping->items[item - 1]->text) {
        const char *before = mapping->items[item - 1]->text;
        if (isdigit((unsigned char)*before) && isdigit((unsigned char)*key->text))
            return FAIL_AT(reader->error, key->place,
                           "a comma splits '%.80s,%.80s' in two; write the digits alone", before,
                           key->text);
        return FAIL_AT(reader->error, key->place,
                       "a comma ends the value before '%.80s'; write a list as [%.80s, %.80s], and "
                       "put text in quotes",
                       key->text, before, key->text);
    }
    const char *names[KEY_LIMIT + 1] = {0};
    for (size_t i = 0; table[i].name; i++)
        names[i] = table[i].name;
    return FAIL_AT(reader->error, key->place, "unknown key '%.80s'%s", key->text,
                   suggest_word(reader, key->text, names));
}

static bool queue_merge(struct reader *reader, struct entries *entries, const struct node *value)
{
    struct list sources = {&value, 1};
    if (value->kind == NODE_LIST)
        sources = (struct list){value->items, value->count};
    reader->key = "<<";
    for (size_t i = sources.count; i-- > 0;) {
        if (!require_mapping(reader, sources.items[i]))
            return false;
        *VECTOR_ADD(&entries->pending) = sources.items[i];
    }
    return true;
}

static bool collect_own(struct reader *reader, struct entries *entries, const struct node *mapping)
{
    // The extra slot is the merge key's.
    const struct node *seen[KEY_LIMIT + 1] = {0};
    for (size_t item = 0; item < mapping->count; item += 2) {
        const struct node *key = mapping->items[item];
        const struct node *value = mapping->items[item + 1];
        size_t index = key_index(entries->table, key->text);
        if (index == KEY_LIMIT && !is_merge_key(key))
            return refuse_key(reader, entries->table, mapping, item);
        if (seen[index])
            return FAIL_AT(reader->error, key->place,
                           "'%s' is repeated; it was first given at %u:%u", key->text,
                           seen[index]->place.line, seen[index]->place.column);
        seen[index] = key;
        if (index == KEY_LIMIT) {
            if (!queue_merge(reader, entries, value))
                return false;
        } else if (!entries->keys[index]) {
            entries->keys[index] = key;
            entries->values[index] = value;
        }
    }
    return true;
}

static bool collect(struct reader *reader, struct entries *entries, const struct node *mapping)
{
    bool ok = collect_own(reader, entries, mapping);
    while (ok && entries->pending.count)
        ok = collect_own(reader, entries, entries->pending.items[--entries->pending.count]);
    free(entries->pending.items);
    return ok;
}

static bool is_given(const struct entries *entries, const char *name)
{
    size_t index = key_index(entries->table, name);
    return index < KEY_LIMIT && entries->keys[index];
}

static bool check_companions(struct reader *reader, const struct entries *entries, size_t index)
{
    const struct key *key = &entries->table[index];
    struct place place = entries->keys[index]->place;
    if (key->excludes && is_given(entries, key->excludes) &&
        !(key->unless && is_given(entries, key->unless)))
        return FAIL_AT(reader->error, place, "give '%s' or '%s', not both", key->excludes,
                       key->name);
    if (key->needs && !is_given(entries, key->needs))
        return FAIL_AT(reader->error, place, "'%s' goes only with '%s'", key->name, key->needs);
    return true;
}

static bool waits_for_another(const struct entries *entries, size_t index)
{
    const char *after = entries->table[index].after;
    for (size_t i = 0; after && entries->table[i].name; i++)
        if (entries->values[i] && words_include(after, entries->table[i].name))
            return true;
    return false;
}

/** Takes each value out of `entries` as it reads it. */
static bool read_values(struct reader *reader, struct entries *entries, void *target)
{
    for (bool has_more = true; has_more;) {
        has_more = false;
        for (size_t i = 0; entries->table[i].name; i++) {
            const struct key *key = &entries->table[i];
            const struct node *value = entries->values[i];
            if (!value || waits_for_another(entries, i))
                continue;
            entries->values[i] = NULL;
            has_more = true;
            reader->key = key->name;
            if (key->read ? !key->read(reader, value, target)
                          : !read_field(reader, value, key, target))
                return false;
        }
    }
    return true;
}

bool read_keys(struct reader *reader, const struct node *mapping, const struct key *keys,
               void *target)
{
    const char *outer_key = reader->key;
    struct entries entries = {.table = keys};
    if (!require_mapping(reader, mapping) || !collect(reader, &entries, mapping))
        return false;
    for (size_t i = 0; keys[i].name; i++)
        if (entries.keys[i] && !check_companions(reader, &entries, i))
            return false;
    for (size_t i = 0; keys[i].name; i++) {
        if (keys[i].is_required && !entries.keys[i] && !keys[i].refusal)
            return FAIL_AT(reader->error, mapping->place, "'%s' is missing", keys[i].name);
        if (keys[i].initial)
            key_reset(&keys[i], target);
    }
    if (!read_values(reader, &entries, target))
        return false;
    for (size_t i = 0; keys[i].name; i++)
        if (keys[i].is_required && !entries.keys[i])
            return FAIL_AT(reader->error, mapping->place, "%s", keys[i].refusal);
    reader->key = outer_key;
    return true;
}
