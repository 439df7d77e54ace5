/* Writing a key's value by its type and form. */
#include "harness/scenario/keys.h"
#include "harness/scenario/stop.h"

#include <limits.h>

void write_names(struct emitter *emitter, const char *key, const struct name *names, size_t count)
{
    if (count == 0)
        return;
    emit_text(emitter, key);
    emit_several(emitter, count, STYLE_FLOW);
    for (size_t i = 0; i < count; i++)
        emit_text(emitter, names[i].text);
    emit_several_end(emitter, count);
}

static void write_arches(struct emitter *emitter, const char *key, const struct arch *const *list)
{
    struct name names[ARCH_LIMIT];
    size_t count = 0;
    for (; list[count]; count++)
        names[count].text = list[count]->name;
    write_names(emitter, key, names, count);
}

static void write_word_set(struct emitter *emitter, const struct key *key, uint64_t set)
{
    struct name names[CHAR_BIT * sizeof set];
    size_t count = 0;
    for (size_t i = 0; key_word(key, i); i++)
        if (set >> i & 1)
            names[count++].text = key_word(key, i);
    write_names(emitter, key->name, names, count);
}

static void write_stops(struct emitter *emitter, const char *key, const struct stop_spec *stops,
                        size_t count)
{
    if (count == 0)
        return;
    emit_text(emitter, key);
    emit_several(emitter, count, STYLE_FLOW);
    for (size_t i = 0; i < count; i++)
        emit_text(emitter, stops[i].text);
    emit_several_end(emitter, count);
}

static void write_assembly(struct emitter *emitter, const struct variant *variant)
{
    emit_text(emitter, variant->text);
}

static void write_hex(struct emitter *emitter, const struct variant *variant)
{
    struct text hex = {0};
    for (size_t i = 0; i < variant->size; i++)
        text_add(&hex, "%s%02x", i ? " " : "", (uint8_t)variant->text[i]);
    emit_text(emitter, text_string(&hex));
    text_deinit(&hex);
}

static void write_variants(struct emitter *emitter, const char *key, struct variants variants,
                           void (*write)(struct emitter *emitter, const struct variant *variant))
{
    if (variants.count == 0)
        return;
    emit_text(emitter, key);
    if (!variants.items->arch) {
        write(emitter, variants.items);
        return;
    }
    emit_mapping(emitter, write == write_hex ? STYLE_FLOW : STYLE_BLOCK);
    for (size_t i = 0; i < variants.count; i++) {
        emit_text(emitter, variants.items[i].arch->name);
        write(emitter, &variants.items[i]);
    }
    emit_mapping_end(emitter);
}

void write_field(struct emitter *emitter, const struct key *key, const void *target)
{
    if (!key->field.size || (!key->is_required && !key_is_given(key, target)))
        return;
    const void *field = (const char *)target + key->field.offset;
    uint64_t value = key_get(key, target);
    if (key->form == FORM_BY_ARCH)
        write_variants(emitter, key->name, *(const struct variants *)field,
                       key->type == KEY_HEX ? write_hex : write_assembly);
    else if (key->type == KEY_WORD_SET)
        write_word_set(emitter, key, value);
    else if (key->type == KEY_ARCH)
        write_arches(emitter, key->name, (const struct arch *const *)field);
    else if (key->type == KEY_STOP)
        write_stops(emitter, key->name, *(const struct stop_spec *const *)field, value);
    else if (key->field.count_offset)
        write_names(emitter, key->name, *(const struct name *const *)field, value);
    else if (key->type == KEY_WORD)
        emit_entry(emitter, key->name, key_word_for(key, value));
    else if (key->type == KEY_NUMBER)
        emit_decimal(emitter, key->name, value + key->origin);
    else if (key->type == KEY_ADDRESS)
        emit_hex(emitter, key->name, value);
    else
        emit_entry(emitter, key->name, *(const char *const *)field);
}

void write_key(struct emitter *emitter, const struct key *key, const void *target)
{
    if (key->write)
        key->write(emitter, key->name, target);
    else
        write_field(emitter, key, target);
}

void write_keys(struct emitter *emitter, enum collection_style style, const struct key *keys,
                const void *target)
{
    emit_mapping(emitter, style);
    for (const struct key *key = keys; key->name; key++)
        write_key(emitter, key, target);
    emit_mapping_end(emitter);
}

void write_items(struct emitter *emitter, const char *key, enum collection_style style,
                 const struct key *keys, const void *items, size_t count, size_t size)
{
    emit_text(emitter, key);
    emit_list(emitter, style);
    for (size_t i = 0; i < count; i++)
        write_keys(emitter, STYLE_FLOW, keys, (const char *)items + i * size);
    emit_list_end(emitter);
}
