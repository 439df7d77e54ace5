#include "cli/commands.h"

#include "cli/paths.h"
#include "emulated/synth/runtime.h"
#include "emulated/synth/synthesise.h"

#include <string.h>

enum {
    ABOUT_COLUMN = 32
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
        for (const char *variant = NULL; (variant = strsep(&variants, " "));)
            if (*variant)
                add_by_label(&text, &options->arena,
                             arena_format(&options->arena, "%s:%s", built_ins[i].name, variant));
    }
    for (size_t i = 0; i < options->settings.unwinders.count; i++)
        add_unwinder(&text, &options->settings.unwinders.items[i]);

    text_add(&text, "tags:\n");
    for (const char *const *tag = function_tags(); *tag; tag++)
        text_add(&text, "  %s\n", *tag);
    text_add(&text, "  %s\n", INLINED_TAG);
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++)
        for (const struct runtime_shape *shape = (*runtime)->shapes; shape->name; shape++)
            text_add(&text, "  %s\n", shape->name);
    print_text(&text);
    return EXIT_AS_EXPECTED;
}
