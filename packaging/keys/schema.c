/* The JSON Schema, draft 7. It cannot compare one value with another, as the reader does. */
#include "describe.h"

#include "support/alloc.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

/** Each table becomes a definition, named by its place here. */
struct tables {
    VECTOR(const struct key *) list;
};

static json_t *reference_to(struct tables *tables, const struct key *keys)
{
    size_t i = 0;
    while (i < tables->list.count && tables->list.items[i] != keys)
        i++;
    if (i == tables->list.count)
        *VECTOR_ADD(&tables->list) = keys;
    return json_pack("{so}", "$ref", json_sprintf("#/definitions/mapping%zu", i));
}

/** Takes `choices`. */
static json_t *any_of(json_t *choices)
{
    json_t *only = json_array_get(choices, 0);
    if (json_array_size(choices) != 1 || json_object_get(only, "$ref"))
        return json_pack("{so}", "anyOf", choices);
    json_incref(only);
    json_decref(choices);
    return only;
}

static void set_unless_0(json_t *schema, const char *name, uint64_t number)
{
    if (number)
        json_object_set_new(schema, name, json_integer((json_int_t)number));
}

static json_t *arch_names(void)
{
    json_t *names = json_array();
    for (const struct arch *const *arch = arches; *arch; arch++) {
        json_array_append_new(names, json_string((*arch)->name));
        for (const char *const *alias = (*arch)->aliases; *alias; alias++)
            json_array_append_new(names, json_string(*alias));
    }
    return json_pack("{so}", "enum", names);
}

/** YAML takes `true`, `null` and `2` for values of their own types. */
static json_t *words_of(const struct key *key)
{
    json_t *words = json_array();
    for (size_t i = 0; key_word(key, i); i++) {
        json_t *typed = json_loads(key_word(key, i), JSON_DECODE_ANY, NULL);
        json_array_append_new(words, typed ? typed : json_string(key_word(key, i)));
    }
    return json_pack("{so}", "enum", words);
}

/** NULL for a type that is only words or a mapping. */
static json_t *scalar_of(const struct key *key)
{
    json_t *schema = NULL;
    switch (key->type) {
    case KEY_TEXT:
        return json_pack("{s[sss]}", "type", "string", "number", "boolean");
    case KEY_SHORT_NAME:
    case KEY_NAME:
        schema = json_pack("{ssss}", "type", "string", "pattern", "\\S");
        set_unless_0(schema, "maxLength", key->most);
        return schema;
    case KEY_STOP:
    case KEY_TERM:
        schema = json_pack("{s[ss]ss}", "type", "string", "integer", "pattern", "\\S");
        set_unless_0(schema, "maximum", key->most);
        return schema;
    case KEY_NUMBER:
    case KEY_ADDRESS:
        schema = json_pack("{sssI}", "type", "integer", "minimum", (json_int_t)key->least);
        set_unless_0(schema, "maximum",
                     key->most || key->type == KEY_ADDRESS ? key->most : UINT32_MAX);
        set_unless_0(schema, "multipleOf", key->step);
        return schema;
    case KEY_HEX:
        return json_pack("{s[ss]ss++}", "type", "string", "number", "pattern",
                         "^\\s*([0-9A-Fa-f]{2}\\s*)", key->least ? "+" : "*", "$");
    case KEY_ARCH:
        return arch_names();
    default:
        return NULL;
    }
}

static json_t *item_of(struct tables *tables, const struct key *key)
{
    json_t *choices = json_array();
    json_t *scalar = scalar_of(key);
    if (scalar)
        json_array_append_new(choices, scalar);
    if (key_word(key, 0))
        json_array_append_new(choices, words_of(key));
    if (key->pattern && key->form != FORM_BY_NAME)
        json_array_append_new(choices,
                              json_pack("{ssss}", "type", "string", "pattern", key->pattern));
    if (nested_keys(key))
        json_array_append_new(choices, reference_to(tables, nested_keys(key)));
    if (nested_keys(key) && key->form == FORM_BY_NAME)
        json_array_append_new(choices, json_pack("{ss}", "type", "null"));
    if (key->read == read_with)
        json_array_append_new(choices, json_pack("{ss}", "type", "object"));
    return any_of(choices);
}

static json_t *value_of(struct tables *tables, const struct key *key)
{
    json_t *item = item_of(tables, key);
    if (key->form == FORM_ONE)
        return item;
    if (key->form == FORM_BY_ARCH)
        return json_pack("{s[O{sssisoso}]}", "anyOf", item, "type", "object", "minProperties", 1,
                         "propertyNames", arch_names(), "additionalProperties", item);
    if (key->form == FORM_BY_NAME) {
        json_t *mapping = json_pack("{ssso}", "type", "object", "additionalProperties", item);
        set_unless_0(mapping, "minProperties", key->least);
        set_unless_0(mapping, "maxProperties", key->item_limit);
        if (key->pattern)
            json_object_set_new(mapping, "propertyNames",
                                json_pack("{ss}", "pattern", key->pattern));
        return mapping;
    }
    json_t *list = key->form == FORM_LIST
                       ? json_pack("{s[ss]sO}", "type", "array", "null", "items", item)
                       : json_pack("{sssOsi}", "type", "array", "items", item, "minItems", 1);
    set_unless_0(list, "maxItems", key->form == FORM_SOLE ? 1 : key->item_limit);
    return json_pack("{s[oo]}", "anyOf", item, list);
}

/** What must hold of the mapping if it has `key`. */
static json_t *companions_of(const struct key *keys, const struct key *key)
{
    json_t *rules = json_object();
    if (key->needs)
        json_object_set_new(rules, "required", json_pack("[s]", key->needs));
    json_t *excluded = json_array();
    for (const struct key *other = keys; other->name; other++)
        if ((key->excludes && strcmp(key->excludes, other->name) == 0) ||
            (key->role == ROLE_CODE && other->role == ROLE_SYNTHESISED_ONLY))
            json_array_append_new(excluded, json_string(other->name));
    json_t *absence = json_pack("{s{s{so}}}", "propertyNames", "not", "enum", excluded);
    if (key->unless)
        json_object_set_new(rules, "anyOf",
                            json_pack("[O{s[s]}]", absence, "required", key->unless));
    else if (key->role == ROLE_CODE) // A runtime's frame, whose name has a dot, may have code too.
        json_object_set_new(rules, "anyOf",
                            json_pack("[O{s[s]s{s{ss}}s{s[ss]}}]", absence, "required", "frame",
                                      "properties", "frame", "pattern", "\\.", "not", "required",
                                      "asm", "bytes"));
    else if (json_array_size(excluded))
        json_object_update(rules, absence);
    json_decref(absence);
    return rules;
}

static json_t *mapping_of(struct tables *tables, const struct key *keys)
{
    json_t *properties = json_object();
    json_t *dependencies = json_object();
    json_t *required = json_array();
    for (const struct key *key = keys; key->name; key++) {
        json_t *value = value_of(tables, key);
        json_object_set_new(value, "description", json_string(key->help));
        json_object_set_new(properties, key->name, value);
        if (key->needs || key->excludes || key->role == ROLE_CODE)
            json_object_set_new(dependencies, key->name, companions_of(keys, key));
        if (key->is_required)
            json_array_append_new(required, json_string(key->name));
    }
    return json_pack("{sssosbsoso}", "type", "object", "properties", properties,
                     "additionalProperties", false, "required", required, "dependencies",
                     dependencies);
}

/** A function's `frame` says which keys `with` takes. */
static json_t *runtime_rules(struct tables *tables)
{
    json_t *rules = json_array();
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++) {
        struct key keys[RUNTIME_KEY_LIMIT + 1] = {0};
        runtime_table(*runtime, keys);
        json_array_append_new(rules, json_pack("{s[s]s{s{so}so}}", "required", "frame",
                                               "properties", "frame", "pattern",
                                               json_sprintf("^%s\\.", (*runtime)->name), "with",
                                               mapping_of(tables, keys)));
    }
    return json_pack("{so}", "anyOf", rules);
}

bool print_schema(void)
{
    struct tables tables = {0};
    json_t *root = json_pack(
        "{sssssss[{s[s]}{s[s]}{s[s]}]}", "$schema", "http://json-schema.org/draft-07/schema#",
        "title", "truestack scenario", "description",
        "A program, where to stop it, and what to expect of an unwinder there.", "anyOf",
        "required", "functions", "required", "program", "required", "core");
    json_object_update_new(root, mapping_of(&tables, scenario_keys));
    json_t *definitions = json_object();
    for (size_t i = 0; i < tables.list.count; i++) {
        json_t *mapping = mapping_of(&tables, tables.list.items[i]);
        if (tables.list.items[i] == function_table())
            json_object_set_new(json_object_get(mapping, "dependencies"), "with",
                                runtime_rules(&tables));
        char name[sizeof "mapping18446744073709551615"];
        snprintf(name, sizeof name, "mapping%zu", i);
        json_object_set_new(definitions, name, mapping);
    }
    json_object_set_new(root, "definitions", definitions);
    bool ok = json_dumpf(root, stdout, JSON_INDENT(2)) == 0 && putchar('\n') != EOF;
    json_decref(root);
    free((void *)tables.list.items);
    return ok;
}
