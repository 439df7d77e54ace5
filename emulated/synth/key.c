#include "emulated/synth/key.h"

#include <string.h>

const struct key *key_named(const struct key *keys, const char *name)
{
    for (const struct key *key = keys; key->name; key++)
        if (strcmp(key->name, name) == 0)
            return key;
    return NULL;
}

const char *key_word(const struct key *key, size_t index)
{
    if (key->word_at)
        return key->word_at(index);
    return key->words ? key->words[index] : NULL;
}

const char *key_word_for(const struct key *key, uint64_t value)
{
    for (size_t i = 0; key_word(key, i); i++)
        if ((key->values ? key->values[i] : i) == value)
            return key_word(key, i);
    return NULL;
}

uint64_t key_get(const struct key *key, const void *target)
{
    const void *field = (const char *)target + key->field.offset;
    if (key->field.count_offset)
        return *(const size_t *)((const char *)target + key->field.count_offset);
    if (key->field.size == sizeof(bool))
        return *(const bool *)field;
    if (key->field.size == sizeof(uint32_t))
        return *(const uint32_t *)field;
    if (key->type == KEY_NUMBER || key->type == KEY_ADDRESS || key->type == KEY_WORD_SET)
        return *(const uint64_t *)field;
    // The fields of all other types begin with a pointer.
    const void *pointer = NULL;
    memcpy((void *)&pointer, field, sizeof pointer);
    return pointer != NULL;
}

void key_set(const struct key *key, void *target, uint64_t value)
{
    void *field = (char *)target + key->field.offset;
    if (key->field.size == sizeof(bool))
        *(bool *)field = value;
    else if (key->field.size == sizeof(uint32_t))
        *(uint32_t *)field = (uint32_t)value;
    else
        *(uint64_t *)field = value;
}

bool key_is_given(const struct key *key, const void *target)
{
    return key->field.size && key_get(key, target) != key->initial;
}

void key_reset(const struct key *key, void *target)
{
    memset((char *)target + key->field.offset, 0, key->field.size);
    if (key->initial)
        key_set(key, target, key->initial);
}

static const char *label_of(const struct key *key, struct key_label label, const void *target)
{
    if (!key_is_given(key, target))
        return NULL;
    uint64_t value = key_get(key, target);
    return value < label.value_count && label.by_value[value] ? label.by_value[value] : label.any;
}

const char *key_tag(const struct key *key, const void *target)
{
    return label_of(key, key->tag, target);
}

const char *key_cause(const struct key *key, const void *target)
{
    const char *own = label_of(key, key->cause, target);
    return own ? own : key_tag(key, target);
}
