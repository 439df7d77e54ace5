#include "cli/option_values.h"

#include "emulated/synth/runtime.h"
#include "emulated/synth/synthesise.h"
#include "fuzz/generate/generate.h"
#include "harness/built_in/unwinder_find.h"
#include "harness/scenario/word.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    JOB_LIMIT = 1024,
    LONGEST_TIMEOUT = 86400,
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
    unwinder.patience.time_limit = options->time_limit;
    *VECTOR_ADD(&options->settings.unwinders) = unwinder;
    return true;
}

bool take_arch(struct options *options, const char *value, struct error *error)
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

bool take_stop(struct options *options, const char *value, struct error *error)
{
    return stop_spec_parse(VECTOR_ADD(&options->settings.stops), &options->arena, value,
                           (struct place){0}, error);
}

bool take_from(struct options *options, const char *value, struct error *error)
{
    return stop_spec_parse(&options->settings.from, &options->arena, value, (struct place){0},
                           error);
}

static bool take_name(const char **name, const char *value, struct error *error)
{
    *name = value;
    return *value || FAIL(error, "the name is empty");
}

bool take_module(struct options *options, const char *value, struct error *error)
{
    return take_name(VECTOR_ADD(&options->settings.modules), value, error);
}

bool take_thread_name(struct options *options, const char *value, struct error *error)
{
    struct name *name = VECTOR_ADD(&options->settings.threads);
    *name = (struct name){0};
    return take_name(&name->text, value, error);
}

bool take_call(struct options *options, const char *value, struct error *error)
{
    return take_name(&options->settings.call.function.text, value, error);
}

bool take_args(struct options *options, const char *value, struct error *error)
{
    return call_spec_split(&options->settings.call, &options->arena, (struct name){.text = value},
                           error);
}

bool take_max_stops(struct options *options, const char *value, struct error *error)
{
    return parse_count(value, INT64_MAX, &options->settings.max_stops, error);
}

bool take_max_instructions(struct options *options, const char *value, struct error *error)
{
    return parse_count(value, INT64_MAX, &options->settings.instruction_limit, error);
}

bool take_timeout(struct options *options, const char *value, struct error *error)
{
    char *end = NULL;
    double seconds = strtod(value, &end);
    if (value[strspn(value, "0123456789.")] || *end || seconds < 0.01 || seconds > LONGEST_TIMEOUT)
        return FAIL(error, "'%s' is not a number of seconds from 0.01 to %d", value,
                    LONGEST_TIMEOUT);
    uint64_t milliseconds = (uint64_t)(seconds * 2000 + 1) / 2;
    options->time_limit = milliseconds * 1000;
    for (size_t i = 0; i < options->settings.unwinders.count; i++)
        options->settings.unwinders.items[i].patience.time_limit = options->time_limit;
    return true;
}

bool take_expect(struct options *options, const char *value, struct error *error)
{
    size_t level = 0;
    bool ok = parse_word(value, level_names, &level, error);
    options->settings.level = (enum level)level;
    return ok;
}

bool take_blame(struct options *options, const char *value, struct error *error)
{
    char *rest = arena_string(&options->arena, value);
    for (const char *word = NULL; (word = strsep(&rest, ","));) {
        size_t blame = 0;
        if (!parse_word(word, blame_names, &blame, error))
            return false;
        options->blames |= 1U << blame;
    }
    return true;
}

bool take_without(struct options *options, const char *value, struct error *error)
{
    struct text *without = &options->settings.without;
    char *rest = arena_string(&options->arena, value);
    for (const char *tag = NULL; (tag = strsep(&rest, ", "));) {
        size_t index = 0;
        bool is_source_tag = runtime_shape_by_name(tag) || strcasecmp(tag, INLINED_TAG) == 0;
        if (!is_source_tag && !parse_word(tag, function_tags(), &index, error))
            return false;
        text_add(without, "%s%s", without->length ? "," : "",
                 is_source_tag ? tag : function_tags()[index]);
    }
    return true;
}

bool take_jobs(struct options *options, const char *value, struct error *error)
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

bool take_report_path(struct options *options, size_t format, const char *value,
                      struct error *error)
{
    options->settings.keeps_samples |= report_formats[format]->has_listings;
    return take_file_name(&options->report_paths[format], value, error);
}

bool take_baseline(struct options *options, const char *value, struct error *error)
{
    if (options->baseline_path)
        return FAIL(error, "a run has one baseline");
    options->settings.has_baseline = true;
    return take_file_name(&options->baseline_path, value, error);
}

bool take_shard(struct options *options, const char *value, struct error *error)
{
    char *rest = arena_string(&options->arena, value);
    const char *first = strsep(&rest, "/");
    uint64_t index = 0;
    uint64_t count = 0;
    bool ok = rest && parse_count(rest, INT32_MAX, &count, error) &&
              parse_count(first, count, &index, error);
    options->shard = (struct shard){.index = (unsigned)index, .count = (unsigned)count};
    return ok || FAIL(error, "'%s' is not I/N with I from 1 to N, such as 2/4", value);
}

bool take_out(struct options *options, const char *value, struct error *error)
{
    return take_name(&options->out_path, value, error);
}

bool take_only(struct options *options, const char *value, struct error *error)
{
    return take_name(&options->only_stop, value, error);
}

bool take_exe(struct options *options, const char *value, struct error *error)
{
    return take_name(&options->program_path, value, error);
}

bool take_sysroot(struct options *options, const char *value, struct error *error)
{
    return take_name(&options->sysroot, value, error);
}

bool take_trust(struct options *options, const char *value, struct error *error)
{
    return take_name(&options->trusted, value, error);
}

bool take_thread(struct options *options, const char *value, struct error *error)
{
    return parse_count(value, UINT32_MAX, &options->thread, error);
}

bool take_seed(struct options *options, const char *value, struct error *error)
{
    const char *problem = number_parse(value, &options->settings.seed);
    return !problem || FAIL(error, "'%s' %s", value, problem);
}

bool take_runs(struct options *options, const char *value, struct error *error)
{
    return parse_count(value, INT64_MAX, &options->runs, error);
}

bool take_time(struct options *options, const char *value, struct error *error)
{
    return parse_count(value, INT32_MAX, &options->seconds, error);
}

bool take_max_findings(struct options *options, const char *value, struct error *error)
{
    return parse_count(value, INT64_MAX, &options->max_findings, error);
}

bool take_mode(struct options *options, const char *value, struct error *error)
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

bool take_format(struct options *options, const char *value, struct error *error)
{
    static const char *const names[FORMAT_COUNT + 1] = {
        [FORMAT_FRAMES] = "frames",
        [FORMAT_SLOTS] = "slots",
        [FORMAT_CODE] = "code",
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
