/* The manual's reference: a section with a list of keys for each mapping. */
#include "describe.h"

#include "support/alloc.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct section {
    /** Such as "core.frames"; NULL for the top level. */
    const char *path;
    /** NULL for the keys of each runtime. */
    const struct key *keys;
};

struct sections {
    struct arena arena;
    VECTOR(struct section) list;
};

static void print_type(const struct key *key)
{
    static const char *const names[] = {
        [KEY_MAPPING] = "",      [KEY_TEXT] = "text",       [KEY_SHORT_NAME] = "name",
        [KEY_NAME] = "name",     [KEY_WORD] = "",           [KEY_WORD_SET] = "",
        [KEY_NUMBER] = "number", [KEY_ADDRESS] = "address", [KEY_HEX] = "hex bytes",
        [KEY_ARCH] = "",         [KEY_STOP] = "stop",       [KEY_TERM] = "name or number",
    };
    if (key->type == KEY_NUMBER && key->most && key->least == key->most)
        printf("%" PRIu64, key->most);
    else if ((key->type == KEY_NUMBER || key->type == KEY_ADDRESS) && key->most)
        printf(key->type == KEY_NUMBER ? "%" PRIu64 " to %" PRIu64 : "0x%" PRIx64 " to 0x%" PRIx64,
               key->least, key->most);
    else
        printf("%s", names[key->type]);
    if (key->step)
        printf(", in steps of %u", key->step);
    const char *comma = *names[key->type] ? ", " : "";
    for (size_t i = 0; key->type == KEY_ARCH && arches[i]; i++, comma = ", ")
        printf("%s`%s`", comma, arches[i]->name);
    for (size_t i = 0; key_word(key, i); i++, comma = ", ")
        printf("%s`%s`", comma, key_word(key, i));
    if (key->type == KEY_MAPPING || key->keys)
        printf(*comma ? " or mapping" : "mapping");
}

static void print_form(const struct key *key)
{
    if (key->form == FORM_LIST || key->form == FORM_NONEMPTY_LIST)
        printf(", or list");
    else if (key->form == FORM_BY_NAME)
        printf(" by name");
    else if (key->form == FORM_BY_ARCH)
        printf(", or that by architecture");
    if (key->item_limit)
        printf(key->form == FORM_BY_NAME ? ", up to %u" : " of up to %u", key->item_limit);
}

static void print_default(const struct key *key)
{
    if (key->is_required)
        printf("; required");
    else if (key->fallback)
        printf("; default: %c%s", tolower(key->fallback[0]), key->fallback + 1);
    else if (key->field.size && key->type == KEY_WORD && key_word_for(key, key->initial))
        printf("; default: `%s`", key_word_for(key, key->initial));
    else if (key->field.size && (key->type == KEY_NUMBER || key->type == KEY_ADDRESS))
        printf("; default: %" PRIu64, key->initial + key->origin);
}

static void print_meaning(const struct key *key)
{
    printf("%s", key->help);
    if (key->needs)
        printf(" Needs `%s`.", key->needs);
    if (key->excludes)
        printf(" Not with `%s`", key->excludes);
    if (key->unless)
        printf(", unless `%s` is given", key->unless);
    printf("%s", key->excludes ? "." : "");
    if (key->role == ROLE_ANY_CODE)
        printf(" Also with `asm` or `bytes`.");
    const char *lead = " Tag: ";
    for (size_t value = 0; value <= key->tag.value_count; value++) {
        const char *tag = value < key->tag.value_count ? key->tag.by_value[value] : key->tag.any;
        if (tag) {
            printf("%s`%s`", lead, tag);
            lead = " or ";
        }
    }
    printf("%s", key->tag.any || key->tag.value_count ? "." : "");
}

static void print_list(const struct key *keys)
{
    for (const struct key *key = keys; key->name; key++) {
        printf("- **`%s`** (", key->name);
        print_type(key);
        print_form(key);
        print_default(key);
        printf("). ");
        print_meaning(key);
        printf("\n");
    }
}

static void print_runtimes(const char *path)
{
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++) {
        struct key keys[RUNTIME_KEY_LIMIT + 1] = {0};
        runtime_table(*runtime, keys);
        printf("\n### `%s`, for `%s`\n\n", path, (*runtime)->name);
        print_list(keys);
    }
}

/** Adds sections for the mappings within section `index`, right after it. */
static void add_nested(struct sections *sections, size_t index)
{
    struct section outer = sections->list.items[index];
    for (const struct key *key = outer.keys; key->name; key++) {
        bool is_new = nested_keys(key) || key->read == read_with;
        for (size_t i = 0; i < sections->list.count; i++)
            is_new &= sections->list.items[i].keys != nested_keys(key);
        if (!is_new)
            continue;
        *VECTOR_ADD(&sections->list) = (struct section){0};
        struct section *slot = &sections->list.items[++index];
        memmove(slot + 1, slot, (sections->list.count - 1 - index) * sizeof *slot);
        slot->keys = nested_keys(key);
        slot->path = arena_format(&sections->arena, "%s%s%s%s", outer.path ? outer.path : "",
                                  outer.path ? "." : "", key->name,
                                  key->form == FORM_BY_NAME ? ".NAME" : "");
    }
}

bool print_markdown(void)
{
    struct sections sections = {0};
    *VECTOR_ADD(&sections.list) = (struct section){NULL, scenario_keys};
    for (size_t i = 0; i < sections.list.count; i++) {
        struct section section = sections.list.items[i];
        if (!section.keys) {
            print_runtimes(section.path);
            continue;
        }
        if (section.path)
            printf("\n### `%s`\n\n", section.path);
        else
            printf("### Top level\n\n");
        print_list(section.keys);
        add_nested(&sections, i);
    }
    free(sections.list.items);
    arena_deinit(&sections.arena);
    return !ferror(stdout);
}
