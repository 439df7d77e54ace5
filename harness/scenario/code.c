#include "harness/scenario/code.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    CODE_TEXT_LIMIT = 1 << 20,
};

typedef bool variant_reader(struct reader *reader, const struct node *node,
                            struct variant *variant);

static bool read_text_variant(struct reader *reader, const struct node *node,
                              struct variant *variant)
{
    if (node->is_plain && node->precedes_comment)
        return FAIL_AT(reader->error, node->place,
                       "YAML ends this text at the '#'; put it in quotes, or in a block after '|'");
    if (!read_text(reader, node, &variant->text))
        return false;
    variant->size = strlen(variant->text);
    variant->keeps_lines = node->is_literal;
    variant->indent = node->indent;
    return true;
}

static bool read_hex_variant(struct reader *reader, const struct node *node,
                             struct variant *variant)
{
    if (node->kind != NODE_SCALAR || node_is_null(node))
        return refuse_type(reader, node, "hex digits, as in '48 89 e5'");
    char *bytes = arena_allocate(reader->arena, strlen(node->text) / 2 + 1, 1);
    variant->text = bytes;
    for (const char *at = node->text; *(at += strspn(at, " \t\r\n")); at += 2) {
        if (!isxdigit((unsigned char)at[0]) || !isxdigit((unsigned char)at[1]))
            return FAIL_AT(
                reader->error, node->place,
                "%s: '%.2s' is not a byte; write two hex digits for each, as in '48 89 e5'",
                reader->key, at);
        bytes[variant->size++] = (char)strtoul((const char[]){at[0], at[1], '\0'}, NULL, 16);
    }
    return true;
}

static bool read_variant(struct reader *reader, const struct node *node, variant_reader *read,
                         struct variant *variant)
{
    variant->place = node->place;
    if (strlen(node->text) > CODE_TEXT_LIMIT)
        return FAIL_AT(reader->error, node->place, "'%s' has more than %d MiB of text", reader->key,
                       CODE_TEXT_LIMIT >> 20);
    return read(reader, node, variant);
}

static bool read_variants(struct reader *reader, const struct node *node, variant_reader *read,
                          struct variants *variants)
{
    size_t count = node->kind == NODE_MAPPING ? node->count / 2 : 1;
    struct variant *items = arena_allocate(reader->arena, count, sizeof *items);
    *variants = (struct variants){items, count};
    if (node->kind != NODE_MAPPING)
        return read_variant(reader, node, read, items);
    if (count == 0)
        return FAIL_AT(reader->error, node->place, "'%s' names no architecture", reader->key);
    for (size_t i = 0; i < count; i++) {
        const struct node *key = node->items[2 * i];
        const struct arch *chosen[ARCH_LIMIT + 1] = {0};
        if (i > 0 && node->is_flow && node_is_null(node->items[2 * i + 1]))
            return FAIL_AT(reader->error, key->place,
                           "a comma ends the value before '%.80s'; put the text in quotes",
                           key->text);
        if (!read_arches(reader, key, chosen))
            return false;
        for (size_t earlier = 0; earlier < i; earlier++)
            if (items[earlier].arch == chosen[0])
                return FAIL_AT(reader->error, key->place, "%s is given twice", chosen[0]->name);
        items[i].arch = chosen[0];
        if (!read_variant(reader, node->items[2 * i + 1], read, &items[i]))
            return false;
    }
    return true;
}

bool read_assembly(struct reader *reader, const struct node *node, struct variants *variants)
{
    return read_variants(reader, node, read_text_variant, variants);
}

bool read_hex(struct reader *reader, const struct node *node, struct variants *variants)
{
    return read_variants(reader, node, read_hex_variant, variants);
}
