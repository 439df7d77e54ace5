#include "harness/host/guest_unwinder.h"

#include "emulated/library/in_guest_walker.h"
#include "harness/host/guest_walk.h"
#include "harness/host/system_unwinders.h"
#include "support/file.h"
#include "support/folder.h"
#include "support/shortage.h"
#include "support/text.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/** Unicorn takes 1 GiB for each engine: this one, a job's, another unwinder's, and then a worker
 * may grow by 2. */
#define ENGINES_ROOM (5UL << 30)

/** Where an unwinder's libraries are. */
struct source {
    /** A library or a folder. For a system's unwinder, "" is the system itself. */
    const char *path;
    /** NULL unless the user named one. */
    const char *function;
    /** NULL for guest:PATH. */
    const struct system_unwinder *system;
};

/** A path may itself hold a colon, so the last one names a function only if it must. */
static struct source split_function(struct arena *arena, const char *text)
{
    const char *colon = strrchr(text, ':');
    if (!colon || access(text, F_OK) == 0)
        return (struct source){.path = text};
    return (struct source){arena_copy(arena, text, (size_t)(colon - text)), .function = colon + 1};
}

/** The options of a system's unwinder are its whole label. */
static struct source parse_source(struct arena *arena, const char *options)
{
    const char *place = options;
    const struct system_unwinder *system = system_unwinder_of(options, &place);
    struct source source = split_function(arena, place);
    source.system = system;
    return source;
}

static bool is_one_file(const struct source *source)
{
    return *source->path && !is_folder(source->path);
}

/** NULL if there is none. */
static const char *file_for(struct arena *arena, const struct source *source,
                            const struct arch *arch)
{
    if (is_one_file(source))
        return source->path;
    const char *path = arena_format(arena, "%s/%s.so", source->path, arch->name);
    if (*source->path && access(path, F_OK) == 0)
        return path;
    return source->system ? system_unwinder_file(source->system, arena, source->path, arch) : NULL;
}

bool guest_unwinder_find(struct unwinder *unwinder, struct arena *arena, const char *label,
                         struct error *error)
{
    const char *options = label + strlen(GUEST_PREFIX);
    const char *path = split_function(arena, options).path;
    // A file of that name is not the built-in unwinder.
    if (system_unwinder_of(options, &(const char *){NULL}))
        options = arena_format(arena, "./%s", options);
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

bool guest_unwinder_find_system(struct unwinder *unwinder, struct arena *arena, const char *label,
                                struct error *error)
{
    struct source source = parse_source(arena, label);
    label = arena_format(arena, "%s%s", source.system->name, label + strlen(source.system->name));
    *unwinder = (struct unwinder){.label = label,
                                  .path = source.path,
                                  .options = label,
                                  .is_built_in = strcmp(label, source.system->name) == 0,
                                  .is_guest = true};
    return !*source.path || access(source.path, F_OK) == 0 ||
           FAIL(error, "there is nothing at '%s'; after %s: comes a library, or a folder with %s",
                source.path, source.system->name, source.system->soname);
}

static const char *driver_folder(struct arena *arena)
{
    return arena_format(arena, "%s/driver", unwinder_folder(arena));
}

/** NULL if walks are to be emulated. Only the host's architecture has one. */
static const char *sandbox_for(struct arena *arena, const struct arch *arch)
{
    const char *wish = getenv("TRUESTACK_EMULATE");
    const char *path = arena_format(arena, "%s/%s-sandbox", driver_folder(arena), arch->name);
    return !(wish && *wish) && access(path, X_OK) == 0 ? path : NULL;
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
    if (!package && unwinder_walks(unwinder, arch))
        package = missing_package(&arena, driver_folder(&arena), arch);
    bool ok = !package ||
              FAIL_NOT_INSTALLED(error, (struct place){0},
                                 "%s was not built for %s: install %s and build again, or choose "
                                 "other architectures with --arch",
                                 unwinder->label, arch->name, package);
    arena_deinit(&arena);
    return ok;
}

/** Holds what is kept below, for as long as the process lasts. */
static struct arena lasting;

/** Starting costs more than a small program's walks, so each open() takes up an earlier walker. */
static struct started {
    struct started *next;
    const struct arch *arch;
    const char *options;
    struct in_guest_walker *walker;
    bool is_open;
} * started_walkers;

static struct started *start_walker(const char *options, const struct arch *arch,
                                    struct error *error)
{
    for (struct started *started = started_walkers; started; started = started->next)
        if (!started->is_open && started->arch == arch && strcmp(started->options, options) == 0)
            return started;
    struct arena arena = {0};
    struct source source = parse_source(&arena, options);
    struct driver_source files = {arena_format(&arena, "%s/%s", driver_folder(&arena), arch->name),
                                  file_for(&arena, &source, arch), source.function,
                                  sandbox_for(&arena, arch)};
    struct in_guest_walker *walker =
        files.library || FAIL(error, "it has no library for %s", arch->name)
            ? in_guest_walker_create(&files, error)
            : NULL;
    arena_deinit(&arena);
    if (!walker)
        return NULL;
    struct started started = {started_walkers, arch, arena_string(&lasting, options),
                              .walker = walker};
    return started_walkers = arena_copy(&lasting, &started, sizeof started);
}

static const char *open_walks(const struct truestack_target *target, const char *options,
                              void **state)
{
    static struct error error;
    struct started *started = start_walker(options, arch_by_name(target->arch), &error);
    if (!started)
        return error.message;
    started->is_open = true;
    *state = started->walker;
    return NULL;
}

static void close_walks(void *state)
{
    for (struct started *started = started_walkers; started; started = started->next)
        started->is_open &= started->walker != state;
    if (state)
        guest_walk_forget(state);
}

/** What its files show of an unwinder. */
struct survey {
    struct arena arena;
    struct source source;
    struct text arches;
    struct text needs;
    /** These are the first library's. */
    const struct arch *arch;
    const char *function;
    const char *version;
    bool reads_tables;
    bool gives_registers;
    bool probes;
};

/** A wrapper that calls one of these reads tables and probes, through libunwind. */
#define LIBUNWIND_WALKS "unw_backtrace|unw_backtrace2|_U*_step"

/** `patterns` is as in a shell: "@(first|second)". */
static bool imports_any(const struct linkage *linkage, const char *patterns)
{
    for (size_t i = 0; i < linkage->symbols.count; i++)
        if (linkage->symbols.items[i].is_import &&
            fnmatch(patterns, linkage->symbols.items[i].name, FNM_EXTMATCH) == 0)
            return true;
    return false;
}

static void note_library(struct survey *survey, const char *path, const struct linkage *linkage,
                         const struct entry_point *entry)
{
    const struct system_unwinder *system = survey->source.system;
    char real[PATH_MAX];
    text_add(&survey->arches, "%s%s", survey->arch ? " " : "", linkage->arch->name);
    if (!survey->version && system)
        survey->version = system->read_version(&survey->arena, path);
    if (!survey->version && system && realpath(path, real))
        survey->version = system->read_version(&survey->arena, real);
    if (!survey->arch) {
        survey->arch = linkage->arch;
        survey->function = arena_string(&survey->arena, entry->name);
        survey->gives_registers = true;
    }
    survey->gives_registers &= entry_point_gives_registers(entry);
    survey->reads_tables |=
        linkage_is_glibc(linkage) || entry_point_gives_registers(entry) ||
        imports_any(linkage, "@(_dl_find_object|dl_iterate_phdr|_Unwind_Backtrace|backtrace|unw_"
                             "step|" LIBUNWIND_WALKS ")");
    survey->probes |= imports_any(
        linkage, "@(mincore|msync|process_vm_readv|sigprocmask|syscall|write|" LIBUNWIND_WALKS ")");
}

static bool survey_file(struct survey *survey, const char *path, struct error *error)
{
    struct library library;
    struct entry_point entry;
    bool ok = library_open_shared(&library, path, error) &&
              entry_point_find(&entry, &library.linkage, path, survey->source.function, error);
    if (ok)
        note_library(survey, path, &library.linkage, &entry);
    library_deinit(&library);
    return ok;
}

static bool survey_folder(struct survey *survey, struct error *error)
{
    struct arena *arena = &survey->arena;
    const struct source *source = &survey->source;
    for (const struct arch *const *arch = arches; *arch; arch++) {
        const char *path = file_for(arena, source, *arch);
        const char *package = missing_package(arena, source->path, *arch);
        if (package)
            text_add(&survey->needs, "; %s needs %s", (*arch)->name, package);
        else if (path && !survey_file(survey, path, error))
            return false;
    }
    if (survey->arch)
        return true;
    if (!source->system)
        return FAIL(error, "%s has no ARCH.so for any architecture%s", source->path,
                    text_string(&survey->needs));
    return FAIL(error, "there is no %s under %s/: install %s, or write %s:PATH",
                source->system->soname, source->path, source->system->package,
                source->system->name);
}

/** So that an import which cannot be met is one error, and not one for each case. */
static bool can_start(struct survey *survey, const char *options, struct error *error)
{
    return missing_package(&survey->arena, driver_folder(&survey->arena), survey->arch) ||
           start_walker(options, survey->arch, error);
}

static void write_texts(struct declaration *texts, struct survey *survey,
                        const struct unwinder *unwinder)
{
    const struct source *source = &survey->source;
    const char *version =
        *source->path ? file_first_line(&survey->arena,
                                        arena_format(&survey->arena, "%s/version", source->path))
                      : NULL;
    version = version ? version : survey->version;
    snprintf(texts->name, sizeof texts->name, "%s",
             source->system ? source->system->name : survey->function);
    snprintf(texts->version, sizeof texts->version, "%s", version ? version : "");
    snprintf(texts->arches, sizeof texts->arches, "%s", text_string(&survey->arches));
    snprintf(texts->about, sizeof texts->about, "%.100s inside the guest, entered by a signal%s",
             source->system          ? source->system->about
             : unwinder->is_built_in ? unwinder->label
                                     : survey->function,
             text_string(&survey->needs));
}

/** A survey reads each library, and may have to link it, so a process makes it once. */
static struct surveyed {
    struct surveyed *next;
    const char *label;
    struct declaration texts;
    struct truestack_unwinder descriptor;
} * surveyed_unwinders;

static bool describe(struct surveyed *surveyed, const struct unwinder *unwinder,
                     struct error *error)
{
    struct declaration *texts = &surveyed->texts;
    struct survey survey = {0};
    survey.source = parse_source(&survey.arena, unwinder->options);
    bool ok = is_one_file(&survey.source) ? survey_file(&survey, survey.source.path, error) &&
                                                can_start(&survey, unwinder->options, error)
                                          : survey_folder(&survey, error);
    if (ok)
        write_texts(texts, &survey, unwinder);
    surveyed->descriptor = (struct truestack_unwinder){
        .size = sizeof surveyed->descriptor,
        .api_version = TRUESTACK_API_VERSION,
        .name = texts->name,
        .about = texts->about,
        .version = texts->version,
        .arches = texts->arches,
        .reads = (survey.reads_tables ? TRUESTACK_READS_EH_FRAME : 0U) |
                 (unwinder->is_built_in && !survey.source.system ? TRUESTACK_READS_REGISTERED_DWARF
                                                                 : 0U),
        .reports = survey.gives_registers ? TRUESTACK_REPORTS_SP | TRUESTACK_REPORTS_REGISTERS : 0,
        .habits = TRUESTACK_UNCHECKED_READS | (survey.probes ? HABIT_PROBES_PAGES : 0),
        .open = open_walks,
        .close = close_walks,
        .walk = guest_walk,
    };
    text_deinit(&survey.arches);
    text_deinit(&survey.needs);
    arena_deinit(&survey.arena);
    return ok;
}

bool guest_unwinder_load(const struct unwinder *unwinder, struct truestack_unwinder *descriptor,
                         struct error *error)
{
    struct surveyed *surveyed = surveyed_unwinders;
    while (surveyed && strcmp(surveyed->label, unwinder->label) != 0)
        surveyed = surveyed->next;
    if (!surveyed) {
        surveyed = arena_allocate(&lasting, 1, sizeof *surveyed);
        if (!describe(surveyed, unwinder, error))
            return false;
        surveyed->next = surveyed_unwinders;
        surveyed->label = arena_string(&lasting, unwinder->label);
        surveyed_unwinders = surveyed;
    }
    *descriptor = surveyed->descriptor;
    return true;
}

void guest_unwinder_prepare(const struct unwinder *unwinder, const struct arch *arch)
{
    struct truestack_unwinder descriptor;
    struct error ignored;
    if (has_addresses_to_spare(ENGINES_ROOM) &&
        guest_unwinder_load(unwinder, &descriptor, &ignored))
        start_walker(unwinder->options, arch, &ignored);
}

void guest_unwinder_declare_for_ehabi(struct unwinder *unwinder)
{
    struct declaration *declares = &unwinder->under_ehabi;
    *declares = unwinder->declares;
    if (!(declares->reads & TRUESTACK_READS_EH_FRAME))
        return;
    const struct system_unwinder *system =
        system_unwinder_of(unwinder->options, &(const char *){NULL});
    if (system && system->reads_dwarf_on_arm) {
        declares->reads |= TRUESTACK_READS_EHABI;
        return;
    }
    declares->reads = TRUESTACK_READS_EHABI;
    declares->habits |= HABIT_NEEDS_ENTRY;
    // To restore those registers it would use instructions that the guest's processor lacks.
    snprintf(declares->without, sizeof declares->without, "wmmx_pops pac_pop");
}
