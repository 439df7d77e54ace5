/* `truestack import`. */
#include "harness/capture/import.h"
#include "harness/built_in/unwinder_find.h"

#include "cli/commands.h"
#include "cli/output_rule.h"
#include "emulated/image/debug_file.h"
#include "emulated/synth/runtime.h"
#include "harness/capture/agreement.h"
#include "harness/capture/save.h"
#include "harness/capture/summary.h"
#include "harness/stored/stop.h"
#include "support/folder.h"
#include "support/path.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

static bool check_usage(const struct options *options, struct error *error)
{
    if (options->paths.count != 1)
        return FAIL(error, "`import` needs one core file (see --help)");
    if (!options->out_path)
        return FAIL(error, "`import` needs --out, the scenario to write");
    if (options->sysroot && !is_folder(options->sysroot))
        return FAIL(error, "--sysroot: there is no folder %s", options->sysroot);
    if (options->updates)
        return (!options->thread && !options->overwrites) ||
               FAIL(error, "--update takes the thread from the scenario, so it does not go with "
                           "--thread or --force");
    if (!options->program_path)
        return FAIL(error, "`import` needs --exe, the program that dumped the core");
    struct stat status;
    if (stat(options->out_path, &status) != 0)
        return true;
    struct place place = {.file = options->out_path};
    if (!S_ISREG(status.st_mode))
        return FAIL_AT(error, place, "--out must be a file, for its modules go beside it");
    if (is_same_file(options->out_path, options->paths.items[0]) ||
        is_same_file(options->out_path, options->program_path))
        return FAIL_AT(error, place, "--out names one of the inputs");
    return options->overwrites || status.st_size == 0 ||
           FAIL_AT(error, place, "it exists; give --update to add to it, or --force to replace it");
}

/** Adds it unless it is there, and gives its index. */
static bool enlist(struct options *options, const char *label, size_t *index, struct error *error)
{
    struct unwinder wanted;
    const struct settings *settings = &options->settings;
    size_t count = settings->unwinders.count;
    if (!unwinder_find(&wanted, &options->arena, label, error) ||
        !options_add_unwinder(options, label, error))
        return false;
    for (*index = 0; strcmp(settings->unwinders.items[*index].label, wanted.label) != 0;)
        ++*index;
    return *index < count || unwinder_describe(&settings->unwinders.items[*index], error);
}

static bool put_reference_first(struct options *options, struct error *error)
{
    size_t index = 0;
    if (!enlist(options, REFERENCE_UNWINDER, &index, error))
        return false;
    struct unwinder *unwinders = options->settings.unwinders.items;
    struct unwinder reference = unwinders[index];
    memmove(unwinders + 1, unwinders, index * sizeof *unwinders);
    unwinders[0] = reference;
    return true;
}

static void enlist_if_fit(struct options *options, const char *label, const struct arch *arch)
{
    struct settings *settings = &options->settings;
    size_t count = settings->unwinders.count;
    size_t index = 0;
    struct error ignored;
    if (!enlist(options, label, &index, &ignored) ||
        !unwinder_walks(&settings->unwinders.items[index], arch))
        settings->unwinders.count = count;
}

/** To judge an unwinder that hides frames, its runtime's reference must tell their kinds. */
static void add_runtime_references(struct options *options, const struct arch *arch)
{
    for (size_t i = 0; i < options->settings.unwinders.count; i++) {
        for (const struct runtime *const *runtime = runtimes; *runtime; runtime++) {
            const struct declaration *declares = &options->settings.unwinders.items[i].declares;
            if (declares->hides && words_include(declares->runtimes, (*runtime)->name))
                enlist_if_fit(options, (*runtime)->reference, arch);
        }
    }
}

static bool choose_unwinders(struct import *import, struct options *options, struct error *error)
{
    struct settings *settings = &options->settings;
    bool is_default = settings->unwinders.count == 0 && !options->updates;
    size_t trusted = 0;
    if (!put_reference_first(options, error) ||
        (options->trusted && !enlist(options, options->trusted, &trusted, error)))
        return false;
    for (size_t i = 0; i < settings->unwinders.count; i++)
        if (!unwinder_walks_cores(&settings->unwinders.items[i], import->core.arch, error))
            return FAIL(error, "%s cannot be used here: %s", settings->unwinders.items[i].label,
                        error->message);
    if (!options->updates)
        add_runtime_references(options, import->core.arch);
    import->first_unnamed = settings->unwinders.count;
    static const char *const second_opinions[] = {"libdw", "libunwind"};
    for (size_t i = 0; is_default && i < COUNT_OF(second_opinions); i++)
        enlist_if_fit(options, second_opinions[i], import->core.arch);
    import->trusted = options->trusted ? &settings->unwinders.items[trusted] : NULL;
    const char *lack = import->trusted ? why_it_only_confirms(import->trusted) : NULL;
    return !lack || FAIL(error, "--trust: %s %s, so its frames cannot be the expected ones",
                         import->trusted->label, lack);
}

static bool make_room(struct options *options, struct error *error)
{
    const char *folder = path_beside(&options->arena, options->out_path, ".");
    return make_folders(folder) || FAIL_AT(error, (struct place){.file = options->out_path},
                                           "cannot make its folder: %s", strerror(errno));
}

static bool check_out_is_no_module(const struct import *import, const struct options *options,
                                   struct error *error)
{
    struct inputs inputs;
    inputs_init(&inputs, options);
    for (size_t i = 0; i < import->inventory.modules.count; i++) {
        const struct capture_module *module = &import->inventory.modules.items[i];
        inputs_add(&inputs, module->source_path, "a module of the core");
        inputs_add(&inputs, module->loaded->debug_path, "a debug file of the core");
    }
    bool ok = options->updates || check_is_no_input(&inputs, "--out", options->out_path, error);
    inputs_deinit(&inputs);
    return ok;
}

static void warn_of_modules(const struct import *import)
{
    const struct inventory *inventory = &import->inventory;
    if (inventory->program_mismatch && import->kept.module_count)
        fprintf(stderr, "%s: warning: %s\n", import->program_path, inventory->program_mismatch);
    for (size_t i = 0; i < inventory->absent.count; i++)
        fprintf(stderr, "%s: warning: the module %s is missing (%s)\n", import->core_path,
                inventory->absent.items[i].path, inventory->absent.items[i].why);
    for (size_t i = 0; i < import->kept.module_count; i++) {
        const struct capture_module *module = &import->kept.modules[i];
        if (module->source_path &&
            !core_build_id_at(&import->core, inventory->arena, module->loaded->start))
            fprintf(stderr,
                    "%s: warning: it has no build id for %s, so that file is taken on trust\n",
                    import->core_path, module->name);
    }
}

/** More frames may lie in the program, which the scenario has only if one does already. */
static void add_command_for_more(struct text *text, const struct import *import)
{
    bool lacks_program = import->program_path && !import->inventory.program_mismatch;
    for (size_t i = 0; i < import->kept.module_count; i++)
        lacks_program &= !module_spans(import->kept.modules[i].loaded, import->core.entry);
    add_update_command(text, import->settings->command, import->core_path, import->out_path);
    if (import->settings->unwinders.count > 0)
        patience_add_option(text, &import->settings->unwinders.items->patience);
    if (lacks_program) {
        text_add(text, " --exe ");
        text_add_shell_word(text, import->program_path);
    }
}

static void say_what_would_give_more(struct text *text, const struct import *import)
{
    const struct capture *kept = &import->kept;
    size_t last = kept->frame_count - 1;
    uint64_t pc = capture_code_address(kept, last);
    const struct absent_module *absent = inventory_absent_at(&import->inventory, pc);
    const struct module *module = inventory_module_at(&import->inventory, pc);
    if (absent) {
        bool is_program = import->core.entry - absent->start < absent->end - absent->start;
        text_add(text,
                 "   #%zu is in %s, which is missing. With the process's own copy there will be "
                 "more:\n      ",
                 last, printable_name(absent->path).text);
        add_command_for_more(text, import);
        text_add(text, " %s\n", is_program ? "--exe FILE" : "--sysroot DIR");
    } else if (module && module_debug_link(module) && !module->debug_path) {
        text_add(text,
                 "   %s may have more tables in its debug file, %s. Put that beside it, or under "
                 "--sysroot, and import again with --force.\n",
                 module->name, printable_name(module_debug_link(module)).text);
    } else if (kept->frame_count < CAPTURE_FRAME_LIMIT) {
        text_add(text, "   %s. For more frames, name with -u an unwinder that knows the code.\n",
                 module ? "Neither a table nor a frame pointer surely leads on"
                        : "That frame is in no module");
    }
}

static void print_result(const struct import *import, const struct options *options,
                         const struct text *saved)
{
    const struct capture *kept = &import->kept;
    struct text text = {0};
    text_add(&text, "%s  %s  thread %u of %zu (id %u)\n", import->core_path, kept->arch->name,
             kept->thread_number, import->core.threads.count,
             import->core.threads.items[kept->thread_number - 1].id);
    list_expected_frames(&text, kept);
    text_add(&text, "%s", text_string(&import->notes));
    if (kept->end == END_UNKNOWN)
        say_what_would_give_more(&text, import);
    list_kept(&text, kept, options->verbose);
    text_add(&text, "%s", text_string(saved));
    if (import->dispute.length > 0) {
        text_add(&text, "\n%sNone is picked. If you know which is right, say so:\n   ",
                 text_string(&import->dispute));
        add_command_for_more(&text, import);
        text_add(&text, " --trust UNWINDER\n");
    }
    print_text(&text);
}

enum exit_status import_command(struct options *options)
{
    struct error error;
    if (!check_usage(options, &error))
        return print_error(&error);
    struct import import = {
        .core_path = options->paths.items[0],
        .out_path = options->out_path,
        .program_path = options->program_path,
        .sysroot = options->sysroot,
        .thread = options->thread,
        .is_update = options->updates,
        .settings = &options->settings,
    };
    struct text saved = {0};
    bool ok = import_open(&import, &error) && choose_unwinders(&import, options, &error) &&
              import_core(&import, &error) && check_out_is_no_module(&import, options, &error) &&
              make_room(options, &error) &&
              capture_save(&import.scenario, import.out_path, import.is_update, &saved, &error);
    warn_of_modules(&import);
    if (ok)
        print_result(&import, options, &saved);
    text_deinit(&saved);
    enum exit_status status = import.dispute.length > 0 ? EXIT_UNEXPECTED : EXIT_AS_EXPECTED;
    import_deinit(&import);
    return ok ? status : print_error(&error);
}
