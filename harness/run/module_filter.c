#include "harness/run/module_filter.h"

#include "emulated/image/dynamic_section.h"
#include "support/path.h"
#include "support/text.h"
#include "support/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/** It stands for all that a live runtime generates. */
#define GENERATED_CODE "generated"
#define VERSION_LETTERS "-.0123456789"

enum {
    LISTED_MODULE_LIMIT = 12
};

void module_filter_deinit(struct module_filter *filter)
{
    free(filter->is_named.items);
}

/** "libc" and "libc.so" for libc.so.6, "python3" for python3.11; but not "python3.1". */
static bool abbreviates(const char *name, const char *file)
{
    if (!starts_with(file, name))
        return false;
    const char *rest = file + strlen(name);
    if (isdigit((unsigned char)rest[-1]) && isdigit((unsigned char)*rest))
        return false;
    rest += strspn(rest, VERSION_LETTERS);
    if (*rest == '\0')
        return true;
    return rest[-1] == '.' && (words_include("so dll exe", rest) || starts_with(rest, "so."));
}

/** The names that people use for files whose own differ between systems. */
static bool is_common_name(const char *name, const char *file)
{
    static const struct {
        const char *names;
        const char *prefix;
    } common[] = {
        {"ld ld.so ld-linux", "ld-linux"},
        {"ld ld.so ld-musl libc libc.so", "ld-musl-"},
        {"libc libc.so", "libc.musl-"},
        {"vdso", "linux-vdso."},
        {"vdso", "[vdso]"},
        {"libgcc", "libgcc_s."},
    };
    for (size_t i = 0; i < COUNT_OF(common); i++)
        if (starts_with(file, common[i].prefix) && words_include(common[i].names, name))
            return true;
    return false;
}

static bool stands_for(const char *name, const char *file)
{
    return file && (abbreviates(name, file) || is_common_name(name, file));
}

bool module_is_called(const struct module *module, const char *name)
{
    if (strchr(name, '/')) {
        const char *path = module->guest_path ? module->guest_path : module->name;
        return strcmp(name, path) == 0 || is_same_file(name, path);
    }
    return stands_for(name, basename(module->name)) || stands_for(name, module_soname(module));
}

bool module_filter_allows(struct module_filter *filter, const struct image *image,
                          const struct module *module)
{
    for (size_t i = 0; !module && image->live_runtime && i < filter->name_count; i++)
        if (strcmp(filter->names[i], GENERATED_CODE) == 0)
            return true;
    if (filter->name_count == 0 || !module)
        return filter->name_count == 0;
    size_t index = (size_t)(module - image->modules);
    while (filter->is_named.count <= index) {
        bool is_named = false;
        for (size_t i = 0; i < filter->name_count; i++)
            is_named |= module_is_called(&image->modules[filter->is_named.count], filter->names[i]);
        *VECTOR_ADD(&filter->is_named) = is_named;
    }
    return filter->is_named.items[index];
}

static bool refuse(const char *name, const struct image *image, struct error *error)
{
    struct arena arena = {0};
    struct suggestion suggestion = {.typed = name};
    struct text list = {0};
    for (size_t i = 0; i < image->module_count; i++) {
        const char *file = basename(image->modules[i].name);
        suggestion_offer(&suggestion, file);
        suggestion_offer(&suggestion, arena_copy(&arena, file, strcspn(file, ".")));
        if (i <= LISTED_MODULE_LIMIT)
            text_add(&list, "%s%.60s", i ? ", " : "", i < LISTED_MODULE_LIMIT ? file : "...");
    }
    (void)FAIL(error, "no module '%.80s' is loaded, only %s%s", name, text_string(&list),
               suggestion_text(&suggestion));
    text_deinit(&list);
    arena_deinit(&arena);
    return false;
}

bool module_filter_check(const struct module_filter *filter, const struct image *image,
                         struct error *error)
{
    for (size_t i = 0; i < filter->name_count; i++) {
        bool is_loaded = image->live_runtime && strcmp(filter->names[i], GENERATED_CODE) == 0;
        for (size_t j = 0; j < image->module_count && !is_loaded; j++)
            is_loaded = module_is_called(&image->modules[j], filter->names[i]);
        if (!is_loaded)
            return refuse(filter->names[i], image, error);
    }
    return true;
}
