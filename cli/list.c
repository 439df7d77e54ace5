#include "cli/commands.h"
#include "harness/built_in/unwinder_find.h"

#include "cli/paths.h"
#include "emulated/synth/dialect.h"
#include "emulated/synth/runtime.h"
#include "emulated/synth/synthesise.h"
#include "emulated/synth/table_writer.h"
#include "emulated/synth/win64_dialect.h"

#include <string.h>

enum {
    ABOUT_COLUMN = 32,
    LINE_WIDTH = 120,
    /** An unwinder with more variants is a family of tests, and they are listed only on request. */
    LISTED_VARIANT_LIMIT = 8,
};

static void add_unwinder(struct text *text, const struct unwinder *unwinder)
{
    const struct declaration *declares = &unwinder->declares;
    text_add(text, "  %s", unwinder->label);
    text_pad(text, ABOUT_COLUMN);
    text_add(text, "%s", declares->about[0] ? declares->about : declares->name);
    if (declares->version[0])
        text_add(text, " (%s)", declares->version);
    if (declares->arches[0])
        text_add(text, " [%s]", declares->arches);
    if (declares->without[0])
        text_add(text, " [without %s]", declares->without);
    text_add(text, "\n");
}

/** Returns the unwinder's variants, or NULL. */
static char *add_by_label(struct text *text, struct arena *arena, const char *label)
{
    struct unwinder unwinder;
    struct error error;
    if (unwinder_find(&unwinder, arena, label, &error) && unwinder_describe(&unwinder, &error)) {
        add_unwinder(text, &unwinder);
        return unwinder.declares.variants[0] ? arena_string(arena, unwinder.declares.variants)
                                             : NULL;
    }
    text_add(text, "  %s", label);
    text_pad(text, ABOUT_COLUMN);
    text_add(text, "%s\n", error.message);
    return NULL;
}

static size_t count_words(const char *words)
{
    size_t count = 0;
    for (const char *at = words; at && *at; at++)
        count += *at != ' ' && (at == words || at[-1] == ' ');
    return count;
}

static void add_tag(struct text *text, const char *tag, bool is_alone)
{
    size_t width = strlen(strrchr(text->bytes, '\n') + 1);
    bool is_first = text->bytes[text->length - 1] == ':';
    text_add(text, "%s %s", is_alone || is_first || width + strlen(tag) >= LINE_WIDTH ? "\n " : "",
             tag);
}

/** A word for one way to write a table. They are most of the tags. */
static bool is_encoding(const char *tag)
{
    const char *(*const lists[])(size_t) = {dialect_word, win64_dialect_word, table_word};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t j = 0; lists[i](j); j++)
            if (strcmp(lists[i](j), tag) == 0)
                return true;
    return false;
}

static void add_tags(struct text *text, bool lists_all)
{
    size_t unlisted = 0;
    text_add(text, "tags:");
    for (const char *const *tag = function_tags(); *tag; tag++)
        if (lists_all || !is_encoding(*tag))
            add_tag(text, *tag, lists_all);
        else
            unlisted++;
    add_tag(text, INLINED_TAG, lists_all);
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++)
        for (const struct runtime_shape *shape = (*runtime)->shapes; shape->name; shape++)
            add_tag(text, shape->name, lists_all);
    text_add(text, "\n");
    if (unlisted)
        text_add(text, "  and %zu for the encodings of tables, which -v lists\n", unlisted);
}

enum exit_status list_command(struct options *options)
{
    struct text text = {0};
    text_add(&text, "scenarios:\n  " BUNDLED_PREFIX);
    text_pad(&text, ABOUT_COLUMN);
    text_add(&text, "%s\n", path_expand(&options->arena, BUNDLED_PREFIX));

    text_add(&text, "architectures:\n");
    for (const struct arch *const *arch = arches; *arch; arch++)
        text_add(&text, "  %s\n", (*arch)->name);

    text_add(&text, "unwinders:\n");
    size_t count = 0;
    const struct built_in *built_ins = unwinder_built_ins(&options->arena, &count);
    for (size_t i = 0; i < count; i++) {
        char *variants = add_by_label(&text, &options->arena, built_ins[i].name);
        if (count_words(variants) > LISTED_VARIANT_LIMIT && !options->verbose) {
            text_add(&text, "  %s:NAME", built_ins[i].name);
            text_pad(&text, ABOUT_COLUMN);
            text_add(&text, "%zu of them, which -v lists\n", count_words(variants));
            continue;
        }
        for (const char *variant = NULL; (variant = strsep(&variants, " "));)
            if (*variant)
                add_by_label(&text, &options->arena,
                             arena_format(&options->arena, "%s:%s", built_ins[i].name, variant));
    }
    for (size_t i = 0; i < options->settings.unwinders.count; i++)
        add_unwinder(&text, &options->settings.unwinders.items[i]);

    add_tags(&text, options->verbose);
    print_text(&text);
    return EXIT_AS_EXPECTED;
}
