#include "cli/inputs.h"

#include "cli/paths.h"
#include "emulated/image/debug_file.h"
#include "emulated/synth/table_writer.h"
#include "harness/built_in/unwinder_find.h"
#include "harness/run/loaded_scenario.h"
#include "harness/scenario/capture.h"
#include "support/file_view.h"
#include "support/path.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <wordexp.h>

/** Zero if there is no such file. */
static struct timespec last_written(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtim : (struct timespec){0};
}

void inputs_add(struct inputs *inputs, const char *path, const char *role)
{
    if (path)
        *VECTOR_ADD(&inputs->files) = (struct input){.path = arena_string(&inputs->arena, path),
                                                     .role = arena_string(&inputs->arena, role),
                                                     .written = last_written(path)};
}

static void add_differing(struct inputs *inputs, const char *path, const char *role)
{
    inputs_add(inputs, path, role);
    if (path)
        inputs->files.items[inputs->files.count - 1].may_differ = true;
}

static void add_debug_file(struct inputs *inputs, const char *program)
{
    struct arena arena = {0};
    struct module module;
    struct file_view file = {0};
    struct error ignored;
    if (program && file_view_open(&file, program, &ignored) &&
        module_read_elf(&module, &arena, program, file.bytes, file.size, 0, &ignored)) {
        module_find_debug_file(&module, &arena, program, NULL);
        inputs_add(inputs, module.debug_path,
                   arena_format(&arena, "the debug file of %s", program));
    }
    file_view_close(file);
    arena_deinit(&arena);
}

static void add_guest_files(struct inputs *inputs, struct launch_spec spec, const char *folder)
{
    spec.folder = folder;
    if (spec.input.text)
        inputs_add(inputs, launch_spec_locate(&spec, &inputs->arena, spec.input.text),
                   "the guest's standard input");
    for (size_t i = 0; i < spec.share_count; i++)
        inputs_add(inputs, launch_spec_locate(&spec, &inputs->arena, spec.shares[i].text),
                   "a shared file");
}

static void add_scenario(struct inputs *inputs, const char *path)
{
    struct scenario scenario;
    struct error ignored;
    bool is_read = read_scenario_or_program(&scenario, path, &ignored);
    const char *role = arena_format(&inputs->arena, "a file that %s names", path);
    inputs_add(inputs, path, "a scenario or program");
    inputs_add(inputs, scenario.program_path.text, role);
    add_debug_file(inputs, scenario.program_path.text);
    if (is_read)
        add_guest_files(inputs, scenario.launch, path_beside(&inputs->arena, path, "."));
    if (is_read && scenario.core) {
        add_differing(inputs, scenario.core->core_path, role);
        for (size_t i = 0; i < scenario.core->module_count; i++) {
            inputs_add(inputs, scenario.core->modules[i].path.text, role);
            inputs_add(inputs, scenario.core->modules[i].debug_path.text, role);
        }
    }
    scenario_deinit(&scenario);
}

static void add_scenarios(struct inputs *inputs, const struct options *options)
{
    struct path_list list = {0};
    struct error ignored;
    for (size_t i = 0; i < options->paths.count; i++)
        paths_add(&list, &inputs->arena, options->paths.items[i], &ignored);
    if (options->baseline_path)
        paths_remove(&list, options->baseline_path);
    for (size_t i = 0; i < list.files.count; i++)
        add_scenario(inputs, list.files.items[i]);
    free((void *)list.files.items);
}

/** As it stands, and as a command that is looked for in $PATH. */
static void add_word(struct inputs *inputs, const char *word, const char *role)
{
    const char *folders = getenv("PATH");
    char *rest = folders && !strchr(word, '/') ? arena_string(&inputs->arena, folders) : NULL;
    inputs_add(inputs, word, role);
    while (rest)
        add_differing(inputs, arena_format(&inputs->arena, "%s/%s", strsep(&rest, ":"), word),
                      role);
}

/** Only the unwinder knows what its options mean, so any word of them may name a file. */
static void add_words(struct inputs *inputs, const char *options, const char *role)
{
    wordexp_t words;
    if (wordexp(options, &words, WRDE_NOCMD) == 0) {
        for (size_t i = 0; i < words.we_wordc; i++)
            add_word(inputs, words.we_wordv[i], role);
        wordfree(&words);
    }
    inputs_add(inputs, options, role);
    for (char *rest = arena_string(&inputs->arena, options); rest;)
        add_word(inputs, strsep(&rest, " \t\n'\"`|&;<>()=,:"), role);
}

static void add_unwinder(struct inputs *inputs, const struct unwinder *unwinder)
{
    const char *role = arena_format(&inputs->arena, "a part of the unwinder %s", unwinder->label);
    inputs_add(inputs, unwinder->path, role);
    add_words(inputs, unwinder->options, role);
    for (const struct arch *const *arch = arches; unwinder->is_guest && *arch; arch++)
        inputs_add(inputs, arena_format(&inputs->arena, "%s/%s.so", unwinder->path, (*arch)->name),
                   role);
}

static void add_named_unwinder(struct inputs *inputs, const char *name)
{
    struct unwinder unwinder;
    struct error ignored;
    if (unwinder_find(&unwinder, &inputs->arena, name, &ignored))
        add_unwinder(inputs, &unwinder);
}

void inputs_init(struct inputs *inputs, const struct options *options)
{
    *inputs = (struct inputs){0};
    if (options->command & (COMMAND_MERGE | COMMAND_IMPORT))
        for (size_t i = 0; i < options->paths.count; i++)
            inputs_add(inputs, options->paths.items[i],
                       options->command == COMMAND_MERGE ? "a report to merge" : "the core");
    else
        add_scenarios(inputs, options);
    for (size_t i = 0; i < options->settings.unwinders.count; i++)
        add_unwinder(inputs, &options->settings.unwinders.items[i]);
    if (options->settings.uses_references)
        add_named_unwinder(inputs, WIN64_REFERENCE_UNWINDER);
    for (size_t i = 1; options->settings.uses_references && table_writers[i]; i++)
        add_named_unwinder(inputs, table_writers[i]->words[0]);
    if (options->trusted)
        add_named_unwinder(inputs, options->trusted);
    if (!options->updates_baseline)
        inputs_add(inputs, options->baseline_path, "the baseline");
    add_guest_files(inputs, options->settings.launch, ".");
    inputs_add(inputs, options->program_path, "the program");
    add_differing(inputs, "/proc/self/exe", "truestack itself");
}

void inputs_deinit(struct inputs *inputs)
{
    free(inputs->files.items);
    arena_deinit(&inputs->arena);
}

const struct input *inputs_find(const struct inputs *inputs, const char *path)
{
    for (size_t i = 0; i < inputs->files.count; i++)
        if (is_same_file(path, inputs->files.items[i].path))
            return &inputs->files.items[i];
    return NULL;
}

/** Builds in different folders differ in their debug information and build ids, so those are left
 * out. */
static uint64_t mix_contents(uint64_t hash, struct file_view file)
{
    struct arena arena = {0};
    struct module module = {0};
    struct error ignored;
    if (!module_read_elf(&module, &arena, "", file.bytes, file.size, 0, &ignored))
        module.section_count = 0;
    if (module.section_count == 0)
        hash = mix_text(hash, (const char *)file.bytes, file.size);
    for (size_t i = 0; i < module.section_count; i++) {
        const struct section *section = &module.sections[i];
        bool counts = section->address ? strcmp(section->name, ".note.gnu.build-id") != 0
                                       : strcmp(section->name, ".debug_frame") == 0;
        if (counts && section->bytes)
            hash = mix_text(hash, (const char *)section->bytes, section->size);
    }
    arena_deinit(&arena);
    return hash;
}

static bool was_written_since(const struct input *input)
{
    struct timespec now = last_written(input->path);
    return now.tv_sec != input->written.tv_sec || now.tv_nsec != input->written.tv_nsec;
}

uint64_t inputs_fingerprint(const struct inputs *inputs, const struct settings *settings)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < settings->unwinders.count; i++)
        hash = mix_string(hash, settings->unwinders.items[i].declares.version);
    for (size_t i = 0; i < inputs->files.count; i++) {
        const struct input *input = &inputs->files.items[i];
        struct file_view file = {0};
        struct error ignored;
        if (!input->may_differ && !was_written_since(input) &&
            file_view_open(&file, input->path, &ignored) && file.size > 0)
            hash = mix_contents(hash, file);
        file_view_close(file);
    }
    return hash;
}
