#include "harness/built_in/unwinder_find.h"

#include "harness/built_in/asgct.h"
#include "harness/host/guest_unwinder.h"
#include "harness/host/system_unwinders.h"
#include "support/file.h"
#include "support/path.h"
#include "support/suggest.h"
#include "support/text.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static int compare_names(const void *left, const void *right)
{
    return strcmp(((const struct built_in *)left)->name, ((const struct built_in *)right)->name);
}

const struct built_in *unwinder_built_ins(struct arena *arena, size_t *count)
{
    const char *folder = unwinder_folder(arena);
    struct dirent **entries = NULL;
    int entry_count = scandir(folder, &entries, NULL, alphasort);
    struct built_in *found = arena_allocate(
        arena, (entry_count > 0 ? (size_t)entry_count : 0) + SYSTEM_UNWINDER_COUNT, sizeof *found);
    for (*count = 0; *count < SYSTEM_UNWINDER_COUNT; ++*count)
        found[*count] = (struct built_in){system_unwinders[*count].name, .is_guest = true};
    for (int i = 0; i < entry_count; i++) {
        const char *file = entries[i]->d_name;
        const char *extension = file + strcspn(file, ".");
        struct built_in built_in = {arena_copy(arena, file, (size_t)(extension - file)), NULL,
                                    strcmp(extension, GUEST_EXTENSION) == 0};
        if (strcmp(extension, ".missing") == 0)
            built_in.needs = file_first_line(arena, arena_format(arena, "%s/%s", folder, file));
        if (built_in.needs || built_in.is_guest || strcmp(extension, ".so") == 0)
            found[(*count)++] = built_in;
        free(entries[i]);
    }
    free((void *)entries);
    qsort(found, *count, sizeof *found, compare_names);
    return found;
}

static bool find_built_in(struct unwinder *unwinder, struct arena *arena, const char *name,
                          struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    size_t count = 0;
    const struct built_in *built_ins = unwinder_built_ins(arena, &count);
    for (const struct built_in *built_in = built_ins; built_in < built_ins + count; built_in++) {
        suggestion_offer(&suggestion, built_in->name);
        if (strcasecmp(name, built_in->name) != 0)
            continue;
        if (built_in->needs)
            return FAIL(error, "the unwinder '%s' was not built: install %s and build again", name,
                        built_in->needs);
        // These only carry a program of the user's, which goes by the name that it declares.
        unwinder->is_built_in = strcmp(built_in->name, "exec") != 0 &&
                                (!words_include("gdb lldb", built_in->name) || !*unwinder->options);
        unwinder->path = arena_format(arena, "%s/%s.so", unwinder_folder(arena), built_in->name);
        unwinder->label =
            arena_format(arena, "%s%s", built_in->name, unwinder->label + strlen(name));
        if (strcmp(built_in->name, asgct_descriptor.name) == 0)
            unwinder->linked = &asgct_descriptor;
        return !built_in->is_guest || guest_unwinder_find_built_in(unwinder, arena, error);
    }
    return FAIL(error, "no unwinder is called '%s' (see `truestack list`)%s", name,
                suggestion_text(&suggestion));
}

bool unwinder_find(struct unwinder *unwinder, struct arena *arena, const char *label,
                   struct error *error)
{
    if (strncasecmp(label, GUEST_PREFIX, strlen(GUEST_PREFIX)) == 0)
        return guest_unwinder_find(unwinder, arena, label, error);
    if (system_unwinder_of(label, &(const char *){NULL}))
        return guest_unwinder_find_system(unwinder, arena, label, error);
    // A path may itself hold a colon, so take the shortest start of the label that is a file.
    const char *end = label + strcspn(label, ":");
    const char *name = arena_copy(arena, label, (size_t)(end - label));
    bool is_path = strpbrk(name, "/.") != NULL;
    while (is_path && *end && access(name, F_OK) != 0) {
        end += 1 + strcspn(end + 1, ":");
        name = arena_copy(arena, label, (size_t)(end - label));
    }
    *unwinder = (struct unwinder){.label = label, .options = *end ? end + 1 : ""};
    if (!is_path)
        return find_built_in(unwinder, arena, name, error);
    // Without a slash, dlopen() would search the system's folders.
    unwinder->path = strchr(name, '/') ? name : arena_format(arena, "./%s", name);
    return access(name, F_OK) == 0 || FAIL(error, "there is no plug-in at %s", name);
}
