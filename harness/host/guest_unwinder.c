#include "harness/host/guest_unwinder.h"

#include "emulated/library/linkage.h"
#include "harness/host/guest_walk.h"
#include "support/file.h"
#include "support/folder.h"
#include "support/text.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_FUNCTION "backtrace"

/** A path may itself hold a colon, so the last one names a function only if it must. */
static struct in_guest_walker_source parse_source(struct arena *arena, const char *options)
{
    const char *colon = strrchr(options, ':');
    if (!colon || access(options, F_OK) == 0)
        return (struct in_guest_walker_source){.path = options, .function = DEFAULT_FUNCTION};
    return (struct in_guest_walker_source){
        .path = arena_copy(arena, options, (size_t)(colon - options)), .function = colon + 1};
}

static const char *file_for(struct arena *arena, const char *path, const struct arch *arch)
{
    return is_folder(path) ? arena_format(arena, "%s/%s.so", path, arch->name) : path;
}

bool guest_unwinder_find(struct unwinder *unwinder, struct arena *arena, const char *label,
                         struct error *error)
{
    const char *options = label + strlen(GUEST_PREFIX);
    const char *path = parse_source(arena, options).path;
    *unwinder =
        (struct unwinder){.label = label, .path = path, .options = options, .is_guest = true};
    return access(path, F_OK) == 0 ||
           FAIL(error, "there is no guest library at '%s'; write guest:PATH or guest:PATH:FUNCTION",
                path);
}

bool guest_unwinder_find_built_in(struct unwinder *unwinder, struct arena *arena,
                                  struct error *error)
{
    if (*unwinder->options)
        return FAIL(error, "'%s': this unwinder takes no options", unwinder->label);
    unwinder->is_guest = true;
    unwinder->path = unwinder->options =
        arena_format(arena, "%s/%.*s" GUEST_EXTENSION, unwinder_folder(arena),
                     (int)strcspn(unwinder->label, ":"), unwinder->label);
    return true;
}

static const char *missing_package(struct arena *arena, const char *folder, const struct arch *arch)
{
    return file_first_line(arena, arena_format(arena, "%s/%s.missing", folder, arch->name));
}

bool guest_unwinder_was_built(const struct unwinder *unwinder, const struct arch *arch,
                              struct error *error)
{
    struct arena arena = {0};
    const char *package = missing_package(&arena, unwinder->path, arch);
    bool ok = !package || FAIL(error,
                               "%s was not built for %s: install %s and build again, or choose "
                               "other architectures with --arch",
                               unwinder->label, arch->name, package);
    arena_deinit(&arena);
    return ok;
}

static const char *open_walks(const struct truestack_target *target, const char *options,
                              void **state)
{
    static struct error error;
    struct arena arena = {0};
    const struct arch *arch = arch_by_name(target->arch);
    struct in_guest_walker_source source = parse_source(&arena, options);
    source.path = file_for(&arena, source.path, arch);
    const char *runtime =
        arena_format(&arena, "%s/runtime/%s.so", unwinder_folder(&arena), arch->name);
    source.runtime_path = access(runtime, F_OK) == 0 ? runtime : NULL;
    // Every target that the host gives out is part of a view.
    const struct guest_view *view =
        (const void *)((const char *)target - offsetof(struct guest_view, target));
    *state = in_guest_walker_create(&source, view->image, &error);
    arena_deinit(&arena);
    return *state ? NULL : error.message;
}

static void close_walks(void *state)
{
    in_guest_walker_destroy(state);
}

/** What its files show of an unwinder. */
struct survey {
    struct text arches;
    struct text needs;
    bool reads_tables;
};

static bool survey_file(struct survey *survey, const char *path, const char *function,
                        struct error *error)
{
    struct arena arena = {0};
    struct linkage linkage;
    bool ok = linkage_read(&linkage, &arena, path, error) &&
              (linkage_definition(&linkage, function) ||
               FAIL(error, "%s does not define '%s'; name the function, as in guest:%s:FUNCTION",
                    path, function, path));
    if (ok) {
        text_add(&survey->arches, "%s%s", survey->arches.length ? " " : "", linkage.arch->name);
        // These are its only ways to find a module's tables.
        survey->reads_tables |= linkage_imports(&linkage, "_dl_find_object") ||
                                linkage_imports(&linkage, "dl_iterate_phdr");
    }
    linkage_deinit(&linkage);
    arena_deinit(&arena);
    return ok;
}

static bool survey_folder(struct survey *survey, struct arena *arena,
                          const struct in_guest_walker_source *source, struct error *error)
{
    for (const struct arch *const *arch = arches; *arch; arch++) {
        const char *path = file_for(arena, source->path, *arch);
        const char *package = missing_package(arena, source->path, *arch);
        if (package)
            text_add(&survey->needs, "; %s needs %s", (*arch)->name, package);
        else if (access(path, F_OK) == 0 && !survey_file(survey, path, source->function, error))
            return false;
    }
    return survey->arches.length > 0 || FAIL(error, "%s has no ARCH.so for any architecture%s",
                                             source->path, text_string(&survey->needs));
}

bool guest_unwinder_load(const struct unwinder *unwinder, struct truestack_unwinder *descriptor,
                         struct error *error)
{
    static struct declaration texts;
    struct arena arena = {0};
    struct survey survey = {0};
    struct in_guest_walker_source source = parse_source(&arena, unwinder->options);
    bool ok = is_folder(source.path) ? survey_folder(&survey, &arena, &source, error)
                                     : survey_file(&survey, source.path, source.function, error);
    snprintf(texts.name, sizeof texts.name, "%s", source.function);
    const char *version = file_first_line(&arena, arena_format(&arena, "%s/version", source.path));
    snprintf(texts.version, sizeof texts.version, "%s", version ? version : "");
    snprintf(texts.arches, sizeof texts.arches, "%s", text_string(&survey.arches));
    snprintf(texts.about, sizeof texts.about, "%.100s inside the guest, entered by a signal%s",
             unwinder->is_built_in ? unwinder->label : source.function, text_string(&survey.needs));
    *descriptor = (struct truestack_unwinder){
        .size = sizeof *descriptor,
        .api_version = TRUESTACK_API_VERSION,
        .name = texts.name,
        .about = texts.about,
        .version = texts.version,
        .arches = texts.arches,
        .reads = (survey.reads_tables ? TRUESTACK_READS_EH_FRAME : 0U) |
                 (unwinder->is_built_in ? TRUESTACK_READS_REGISTERED_DWARF : 0U),
        .habits = TRUESTACK_UNCHECKED_READS,
        .open = open_walks,
        .close = close_walks,
        .walk = guest_walk,
    };
    text_deinit(&survey.arches);
    text_deinit(&survey.needs);
    arena_deinit(&arena);
    return ok;
}
