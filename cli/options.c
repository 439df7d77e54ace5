#include "cli/options.h"

#include "emulated/record/recorder.h"
#include "emulated/runtimes/runtime.h"
#include "emulated/synth/synthesise.h"
#include "fuzz/generate.h"
#include "harness/scenario/word.h"
#include "support/suggest.h"

#include <errno.h>
#include <getopt.h>
#include <sched.h>
#include <stdlib.h>

enum {
    JOB_LIMIT = 1024,
    /** getopt_long() gives this plus the index for an option's long name. */
    LONG_NAME = 256,
};

static bool parse_count(const char *text, uint64_t limit, uint64_t *count, struct error *error)
{
    char *end = NULL;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return (*text >= '0' && *text <= '9' && !*end && errno == 0 && *count >= 1 &&
            *count <= limit) ||
           FAIL(error, "'%s' is not a whole number from 1 to %lu", text, limit);
}

/** `words` ends in NULL. */
static bool parse_word(const char *text, const char *const *words, size_t *index,
                       struct error *error)
{
    for (*index = 0; words[*index]; ++*index)
        if (strcasecmp(text, words[*index]) == 0)
            return true;
    struct text choices = {0};
    for (const char *const *word = words; *word; word++)
        text_add(&choices, "%s%s", word == words ? "" : ", ", *word);
    (void)FAIL(error, "'%s' is not one of %s", text, text_string(&choices));
    text_deinit(&choices);
    return false;
}

bool options_add_unwinder(struct options *options, const char *label, struct error *error)
{
    struct unwinder unwinder;
    if (!unwinder_find(&unwinder, &options->arena, label, error))
        return false;
    for (size_t i = 0; i < options->settings.unwinders.count; i++)
        if (strcmp(options->settings.unwinders.items[i].label, unwinder.label) == 0)
            return true;
    *VECTOR_ADD(&options->settings.unwinders) = unwinder;
    return true;
}

static bool take_arch(struct options *options, const char *value, struct error *error)
{
    const struct arch *arch = arch_by_name(value);
    if (!arch) {
        const char *names[ARCH_LIMIT + 1] = {0};
        size_t index = 0;
        for (size_t i = 0; arches[i]; i++)
            names[i] = arches[i]->name;
        return parse_word(value, names, &index, error);
    }
    const struct arch **place = options->settings.arches;
    while (*place && *place != arch)
        place++;
    *place = arch;
    return true;
}

static bool take_stop(struct options *options, const char *value, struct error *error)
{
    return stop_spec_parse(VECTOR_ADD(&options->settings.stops), &options->arena, value,
                           (struct place){0}, error);
}

static bool take_from(struct options *options, const char *value, struct error *error)
{
    return stop_spec_parse(&options->settings.from, &options->arena, value, (struct place){0},
                           error);
}

static bool take_call(struct options *options, const char *value, struct error *error)
{
    options->settings.call.function.text = value;
    return *value || FAIL(error, "the name is empty");
}

static bool take_args(struct options *options, const char *value, struct error *error)
{
    return call_spec_split(&options->settings.call, &options->arena, (struct name){.text = value},
                           error);
}

static bool take_max_stops(struct options *options, const char *value, struct error *error)
{
    return parse_count(value, INT64_MAX, &options->settings.max_stops, error);
}

static bool take_max_instructions(struct options *options, const char *value, struct error *error)
{
    return parse_count(value, INT64_MAX, &options->settings.instruction_limit, error);
}

static bool take_expect(struct options *options, const char *value, struct error *error)
{
    size_t level = 0;
    bool ok = parse_word(value, level_names, &level, error);
    options->settings.level = (enum level)level;
    return ok;
}

static bool take_without(struct options *options, const char *value, struct error *error)
{
    struct text *without = &options->settings.without;
    char *rest = arena_string(&options->arena, value);
    for (const char *tag = NULL; (tag = strsep(&rest, ", "));) {
        size_t index = 0;
        bool is_source_tag = runtime_shape_by_name(tag) || strcasecmp(tag, INLINED_TAG) == 0;
        if (!is_source_tag && !parse_word(tag, function_tags, &index, error))
            return false;
        text_add(without, "%s%s", without->length ? "," : "",
                 is_source_tag ? tag : function_tags[index]);
    }
    return true;
}

static bool take_jobs(struct options *options, const char *value, struct error *error)
{
    uint64_t jobs = 0;
    bool ok = parse_count(value, JOB_LIMIT, &jobs, error);
    options->settings.jobs = (unsigned)jobs;
    return ok;
}

static bool take_file_name(const char **path, const char *value, struct error *error)
{
    *path = value;
    return *value || FAIL(error, "the file name is empty");
}

static bool take_json(struct options *options, const char *value, struct error *error)
{
    return take_file_name(&options->json_path, value, error);
}

static bool take_junit(struct options *options, const char *value, struct error *error)
{
    return take_file_name(&options->junit_path, value, error);
}

static bool take_html(struct options *options, const char *value, struct error *error)
{
    options->settings.keeps_samples = true;
    return take_file_name(&options->html_path, value, error);
}

static bool take_baseline(struct options *options, const char *value, struct error *error)
{
    if (options->baseline_path)
        return FAIL(error, "a run has one baseline");
    return take_file_name(&options->baseline_path, value, error);
}

static bool take_shard(struct options *options, const char *value, struct error *error)
{
    char *rest = arena_string(&options->arena, value);
    const char *first = strsep(&rest, "/");
    uint64_t index = 0;
    uint64_t count = 0;
    bool ok = rest && parse_count(rest, INT32_MAX, &count, error) &&
              parse_count(first, count, &index, error);
    options->shard = (struct shard){(unsigned)index, (unsigned)count};
    return ok || FAIL(error, "'%s' is not I/N with I from 1 to N, such as 2/4", value);
}

static bool take_out(struct options *options, const char *value, struct error *error)
{
    options->out_path = value;
    return *value || FAIL(error, "the name is empty");
}

static bool take_exe(struct options *options, const char *value, struct error *error)
{
    options->program_path = value;
    return *value || FAIL(error, "the name is empty");
}

static bool take_sysroot(struct options *options, const char *value, struct error *error)
{
    options->sysroot = value;
    return *value || FAIL(error, "the name is empty");
}

static bool take_trust(struct options *options, const char *value, struct error *error)
{
    options->trusted = value;
    return *value || FAIL(error, "the name is empty");
}

static bool take_thread(struct options *options, const char *value, struct error *error)
{
    return parse_count(value, UINT32_MAX, &options->thread, error);
}

static bool take_seed(struct options *options, const char *value, struct error *error)
{
    const char *problem = number_parse(value, &options->seed);
    return !problem || FAIL(error, "'%s' %s", value, problem);
}

static bool take_runs(struct options *options, const char *value, struct error *error)
{
    return parse_count(value, INT64_MAX, &options->runs, error);
}

static bool take_time(struct options *options, const char *value, struct error *error)
{
    return parse_count(value, INT32_MAX, &options->seconds, error);
}

static bool take_max_findings(struct options *options, const char *value, struct error *error)
{
    return parse_count(value, INT64_MAX, &options->max_findings, error);
}

static bool take_mode(struct options *options, const char *value, struct error *error)
{
    size_t mode = 0;
    bool ok = parse_word(value, fuzz_mode_names, &mode, error);
    options->modes |= 1U << mode;
    return ok;
}

static bool is_among(const char *word, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(words[i], word) == 0)
            return true;
    return false;
}

static bool take_format(struct options *options, const char *value, struct error *error)
{
    static const char *const names[FORMAT_COUNT + 1] = {
        [FORMAT_FRAMES] = "frames",
        [FORMAT_SLOTS] = "slots",
        [FORMAT_CODE] = "code",
        [FORMAT_HS_ERR] = "hs_err",
    };
    VECTOR(const char *) all = {0};
    for (const char *const *name = names; *name; name++)
        *VECTOR_ADD(&all) = *name;
    for (const struct runtime *const *runtime = runtimes; *runtime; runtime++)
        for (const struct runtime_format *own = (*runtime)->formats; own && own->name; own++)
            if (!is_among(own->name, all.items, all.count))
                *VECTOR_ADD(&all) = own->name;
    *VECTOR_ADD(&all) = NULL;
    size_t format = 0;
    bool ok = parse_word(value, all.items, &format, error);
    options->format = format < FORMAT_COUNT ? (enum show_format)format : FORMAT_COUNT;
    options->format_name = all.items[format];
    free((void *)all.items);
    return ok;
}

struct option_kind {
    const char *name;
    char letter;
    /** A set of enum command. */
    unsigned commands;
    /** NULL for a flag. */
    const char *value;
    const char *help;
    bool (*take)(struct options *options, const char *value, struct error *error);
};

enum {
    WALKING = COMMAND_RUN | COMMAND_SHOW,
    CHECKING = WALKING | COMMAND_FUZZ | COMMAND_REDUCE | COMMAND_PORT,
    REPORTING = COMMAND_RUN | COMMAND_MERGE,
    ALL = CHECKING | COMMAND_LIST | COMMAND_IMPORT,
    STOPPING = WALKING | COMMAND_EXPORT,
};

static const struct option_kind kinds[] = {
    {"unwinder", 'u', ALL, "UNWINDER", "a built-in name or a plug-in's path", options_add_unwinder},
    {"arch", 0, CHECKING | COMMAND_EXPORT, "ARCH", "only this architecture; may be repeated",
     take_arch},
    {"stop", 0, STOPPING, "STOP",
     "every, calls, fault, f, f.body, f+0x4 or f+0x4@3; may be repeated", take_stop},
    {"from", 0, STOPPING, "FUNCTION", "begin when this function is first reached", take_from},
    {"call", 0, STOPPING | COMMAND_REDUCE, "FUNCTION",
     "check this function of a library or object: a symbol or an address", take_call},
    {"args", 0, STOPPING | COMMAND_REDUCE, "LIST",
     "its arguments, such as buf:64,zero:8,str:abc,hex:00ff,3", take_args},
    {"max-stops", 0, WALKING, "N", "end after N stops", take_max_stops},
    {"max-instructions", 0, STOPPING, "N", "how long a guest may run", take_max_instructions},
    {"expect", 0, WALKING, "LEVEL", "full, exact, honest or safe, in place of the scenario's",
     take_expect},
    {"without", 0, COMMAND_RUN | COMMAND_FUZZ | COMMAND_PORT, "TAG",
     "leave out a shape or feature; may be repeated", take_without},
    {"jobs", 'j', COMMAND_RUN | COMMAND_FUZZ, "N", "cores to use; the default is all", take_jobs},
    {"json", 0, REPORTING, "FILE", "also write the report as JSON", take_json},
    {"junit", 0, REPORTING, "FILE", "also write it as JUnit XML", take_junit},
    {"html", 0, REPORTING, "FILE", "also write it as one page, with the code", take_html},
    {"tap", 0, REPORTING, NULL, "print it as TAP", NULL},
    {"baseline", 0, COMMAND_RUN, "FILE", "known failures, so that only news fails", take_baseline},
    {"update-baseline", 0, COMMAND_RUN, NULL, "make the baseline agree with this run", NULL},
    {"shard", 0, COMMAND_RUN, "I/N", "only part I of N, from 1; `merge` joins their JSON",
     take_shard},
    {"format", 0, COMMAND_SHOW, "FORMAT",
     "frames (the default), slots, code, hs_err, or a runtime's own", take_format},
    {"mode", 0, COMMAND_FUZZ, "MODE", "intact, stacks or tables; may be repeated", take_mode},
    {"seed", 0, COMMAND_FUZZ, "N", "chooses the programs; the default is 0", take_seed},
    {"runs", 0, COMMAND_FUZZ, "N", "end after N programs", take_runs},
    {"time", 0, COMMAND_FUZZ, "SECONDS", "end after this long; with no --runs the default is 60",
     take_time},
    {"afl", 0, COMMAND_FUZZ, NULL, "let AFL++ steer by the unwinder's coverage", NULL},
    {"max-findings", 0, COMMAND_FUZZ, "N", "end after N distinct faults", take_max_findings},
    {"expect", 0, COMMAND_FUZZ, "LEVEL",
     "what intact programs need: full, exact (the default), honest or safe", take_expect},
    {"out", 0, COMMAND_FUZZ, "DIR", "where findings go; the default is findings", take_out},
    {"out", 0, COMMAND_REDUCE, "FILE", "write the result here, not to standard output", take_out},
    {"out", 0, COMMAND_PORT, "FILE", "save the scenario to fix first here", take_out},
    {"foreground", 0, COMMAND_SHOW, NULL, "walk in this very process, for a debugger", NULL},
    {"out", 0, COMMAND_EXPORT, "DIR", "the folder to write to", take_out},
    {"exe", 0, COMMAND_IMPORT, "FILE", "the program that dumped the core", take_exe},
    {"sysroot", 0, COMMAND_IMPORT, "DIR", "where its libraries are, if not at their own paths",
     take_sysroot},
    {"thread", 0, COMMAND_IMPORT, "N", "a number from 1, or an id; the default is the first",
     take_thread},
    {"trust", 0, COMMAND_IMPORT, "UNWINDER", "state that this one's frames are right", take_trust},
    {"out", 0, COMMAND_IMPORT, "FILE", "the scenario to write; its modules go beside it", take_out},
    {"update", 0, COMMAND_IMPORT, NULL, "add to that scenario what more is read", NULL},
    {"force", 0, COMMAND_EXPORT | COMMAND_IMPORT, NULL, "replace files that exist", NULL},
    {"verbose", 'v', COMMAND_IMPORT, NULL, "list every range that is kept", NULL},
    {"verbose", 'v', REPORTING, NULL, "list every case and explain every finding", NULL},
    {"help", 'h', ALL | COMMAND_MERGE | COMMAND_EXPORT, NULL, "show this text", NULL},
};

void options_describe(struct text *text, enum command command)
{
    for (const struct option_kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        if (!(kind->commands & command))
            continue;
        if (kind->letter)
            text_add(text, "  -%c,", kind->letter);
        text_pad(text, 6);
        text_add(text, "--%s %s", kind->name, kind->value ? kind->value : "");
        text_pad(text, 28);
        text_add(text, "%s\n", kind->help);
    }
}

static bool refuse(const char *typed, int code, enum command command, struct error *error)
{
    if (code == ':')
        return FAIL(error, "%s needs a value", typed);
    struct suggestion suggestion = {.typed = typed + strspn(typed, "-")};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (kinds[i].commands & command)
            suggestion_offer(&suggestion, kinds[i].name);
    return FAIL(error, "this command has no option %s%s", typed, suggestion_text(&suggestion));
}

static bool take_option(struct options *options, int code, struct error *error)
{
    const struct option_kind *kind = kinds;
    while (code != kind->letter && code != LONG_NAME + (kind - kinds))
        kind++;
    options->in_foreground |= strcmp(kind->name, "foreground") == 0;
    options->overwrites |= strcmp(kind->name, "force") == 0;
    options->updates |= strcmp(kind->name, "update") == 0;
    options->uses_afl |= strcmp(kind->name, "afl") == 0;
    options->prints_tap |= strcmp(kind->name, "tap") == 0;
    options->updates_baseline |= strcmp(kind->name, "update-baseline") == 0;
    options->verbose |= kind->letter == 'v';
    options->wants_help |= kind->letter == 'h';
    return !kind->take || kind->take(options, optarg, error) ||
           FAIL(error, "--%s: %s", kind->name, error->message);
}

static unsigned usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}

bool options_parse(struct options *options, enum command command, int argc, char **argv,
                   struct error *error)
{
    *options = (struct options){.settings = {
                                    .command = argv[0],
                                    .instruction_limit = DEFAULT_INSTRUCTION_LIMIT,
                                    .level = LEVEL_COUNT,
                                    .jobs = usable_cores(),
                                }};
    // The leading '-' has paths returned in place, so that options may follow them.
    char letters[2 * COUNT_OF(kinds) + 3] = "-:";
    struct option names[COUNT_OF(kinds) + 1] = {{0}};
    for (size_t i = 0, count = 0; i < COUNT_OF(kinds); i++) {
        if (!(kinds[i].commands & command))
            continue;
        names[count++] =
            (struct option){kinds[i].name, kinds[i].value != NULL, NULL, LONG_NAME + (int)i};
        letters[strlen(letters)] = kinds[i].letter;
        if (kinds[i].letter && kinds[i].value)
            letters[strlen(letters)] = ':';
    }
    optind = 2;
    for (int code = 0, at = optind; (code = getopt_long(argc, argv, letters, names, NULL)) != -1;
         at = optind) {
        if (code == 1)
            *VECTOR_ADD(&options->paths) = optarg;
        else if (code == '?' || code == ':')
            return refuse(argv[at], code, command, error);
        else if (!take_option(options, code, error))
            return false;
    }
    while (optind < argc)
        *VECTOR_ADD(&options->paths) = argv[optind++];
    return true;
}

void options_deinit(struct options *options)
{
    free(options->settings.unwinders.items);
    free(options->settings.stops.items);
    text_deinit(&options->settings.without);
    free((void *)options->paths.items);
    arena_deinit(&options->arena);
}
