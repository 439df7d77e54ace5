#include "harness/run/loaded_scenario.h"

#include "emulated/image/foreign_file.h"
#include "emulated/image/pe.h"
#include "emulated/synth/runtime.h"
#include "emulated/synth/synthesise.h"
#include "emulated/synth/trampoline.h"
#include "harness/result/case_result.h"
#include "harness/run/library_call.h"
#include "harness/run/wanted_tables.h"
#include "support/file.h"

#include <fcntl.h>
#include <unistd.h>

enum {
    TRAMPOLINE_MODULE_GAP = 16 << 20,
    PROGRESS_STEPS = 1 << 20,
};

bool read_scenario_or_program(struct scenario *scenario, const char *path, struct error *error)
{
    char magic[PE_DOS_HEADER_SIZE] = "";
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t size = pread(descriptor, magic, sizeof magic, 0);
    bool is_program = size > 0 && container_of_file(magic, (size_t)size);
    if (descriptor >= 0)
        close(descriptor);
    const char *refusal = size > 0 ? foreign_file_kind(magic, (size_t)size) : NULL;
    if (!is_program && !refusal)
        return scenario_read(scenario, path, error);
    *scenario = (struct scenario){.path = path, .program_path = {.text = path}};
    return is_program ||
           FAIL_AT(error, (struct place){.file = path},
                   "not a scenario, nor a program that truestack runs: it is %s", refusal);
}

static bool build(struct program program, const struct loaded_scenario *loaded,
                  const struct arch *arch, const struct layout *layout, struct image *image,
                  struct error *error)
{
    const struct signal_specs *signals = &loaded->scenario->signals;
    if (loaded->settings->unwinders.count)
        program.wanted_tables = wanted_tables(&loaded->settings->unwinders.items->declares, arch);
    struct arena arena = {0};
    struct trampoline trampoline = trampoline_make(&arena, arch, signals->trampoline);
    if (signals->count > 0 && !(win64_modules(&program) & 1))
        program.trampoline = &trampoline;
    bool ok = synthesise(&program, arch, layout, image, error);
    arena_deinit(&arena);
    return ok;
}

/** A real or PE program's trampoline gets a module of its own, as the kernel's has in the vDSO. */
static bool add_trampoline_module(struct loaded_scenario *loaded, struct error *error)
{
    struct image *image = &loaded->image;
    static const struct function filler = {.name.text = "vdso", .shape = SHAPE_LEAF};
    struct layout layout = *default_layout_of(image->arch);
    layout.module_base = layout.mmap_base - TRAMPOLINE_MODULE_GAP;
    struct image made;
    struct module module;
    bool ok =
        build((struct program){.functions = &filler, .function_count = 1}, loaded, image->arch,
              &layout, &made, error) &&
        module_read_elf(&module, &image->arena, "vdso",
                        arena_copy(&image->arena, made.modules->file, made.modules->file_size),
                        made.modules->file_size, 0, error) &&
        image_add_module(image, &module, error);
    image_deinit(&made);
    return ok;
}

/** An error about the file itself also says where the scenario names it. */
static bool blame_program(const struct scenario *scenario, struct error *error)
{
    if (scenario->program_path.place.file && strcmp(error->where, scenario->program_path.text) == 0)
        error_set(error, error->kind, scenario->program_path.place, "%s: %s", error->where,
                  error->message);
    return false;
}

/** The build leaves PROGRAM.missing, which says why, for a program that it could not compile. */
static bool check_was_compiled(struct loaded_scenario *loaded, struct error *error)
{
    const struct scenario *scenario = loaded->scenario;
    const struct arch *arch = scenario->arches[0];
    if (!arch || !scenario->suite.name || strcmp(scenario->suite.name, BUNDLED_SUITE) != 0)
        return true;
    struct arena arena = {0};
    const char *why =
        file_first_line(&arena, arena_format(&arena, "%s.missing", scenario->program_path.text));
    bool ok = !why || (arches_allow(loaded->settings->arches, arch)
                           ? FAIL_UNSUPPORTED(error, (struct place){0}, NOT_COMPILED "%s", why)
                           : FAIL_UNSUPPORTED(error, (struct place){0}, "the program is for %s",
                                              arch->name));
    arena_deinit(&arena);
    return ok;
}

static bool load_program(struct loaded_scenario *loaded, struct error *error)
{
    const struct scenario *scenario = loaded->scenario;
    if (!check_was_compiled(loaded, error) ||
        !image_load(&loaded->image, scenario->program_path.text, error))
        return false;
    if (scenario->program.stack_size)
        loaded->image.layout.stack_size = scenario->program.stack_size;
    return scenario->signals.count == 0 || add_trampoline_module(loaded, error);
}

static bool load_library(struct loaded_scenario *loaded, struct call_spec spec, struct error *error)
{
    const struct scenario *scenario = loaded->scenario;
    struct library_call call = {.spec = spec};
    bool ok = library_call_open(&call, scenario, error) &&
              build(call.program, loaded, call.library.linkage.arch,
                    default_layout_of(call.library.linkage.arch), &loaded->image, error) &&
              library_call_load(&call, &loaded->image, error);
    loaded->coverage.module = call.library.module;
    library_deinit(&call.library);
    return ok;
}

static bool make_image(struct loaded_scenario *loaded, const struct arch *arch, struct error *error)
{
    const struct scenario *scenario = loaded->scenario;
    struct call_spec call = call_spec_choose(scenario->call, loaded->settings->call);
    if (call.function.text && !scenario->program_path.text)
        return FAIL(error,
                    "--call needs a shared library or an object file, not synthesised functions");
    if (call.arg_count && !call.function.text)
        return FAIL(error, "--args needs --call; a program's arguments follow --");
    if (scenario->core)
        return stored_image_load(&loaded->image, scenario->core, error);
    if (!scenario->program_path.text)
        return build(scenario->program, loaded, arch, default_layout_of(arch), &loaded->image,
                     error) &&
               (scenario->signals.count == 0 ||
                loaded->image.modules->container == &elf_container ||
                add_trampoline_module(loaded, error));
    if (call.function.text ? !load_library(loaded, call, error) : !load_program(loaded, error))
        return blame_program(scenario, error);
    arch = loaded->image.arch;
    if (!arches_allow(scenario->arches, arch))
        return FAIL_AT(error, scenario->arches_place, "the program is for %s", arch->name);
    return arches_allow(loaded->settings->arches, arch) ||
           FAIL_UNSUPPORTED(error, (struct place){0}, "the program is for %s", arch->name);
}

bool loaded_scenario_init(struct loaded_scenario *loaded, const struct scenario *scenario,
                          const struct arch *arch, const struct settings *settings,
                          struct error *error)
{
    *loaded = (struct loaded_scenario){.scenario = scenario, .settings = settings};
    if (!make_image(loaded, arch, error) ||
        !launcher_init(&loaded->launcher, scenario, loaded->image.arch, settings, error))
        return false;
    code_index_init(&loaded->code_index, &loaded->image);
    if (scenario->core && !stored_stop_create(&loaded->stored, scenario, &loaded->code_index,
                                              settings->command, error))
        return false;
    if (!landings_init(&loaded->landings, &scenario->signals, &loaded->image, &loaded->code_index,
                       error) ||
        !damage_plan_init(&loaded->damage, &loaded->code_index, scenario->edits,
                          scenario->edit_count, error))
        return false;
    bool is_overridden = settings->stops.count > 0;
    if (!selection_init(&loaded->selection, &loaded->code_index,
                        is_overridden ? settings->stops.items : scenario->stops,
                        is_overridden ? settings->stops.count : scenario->stop_count, error))
        return false;
    loaded->selection.max_stops = settings->max_stops;
    loaded->selection.modules.names = settings->modules.items;
    loaded->selection.modules.name_count = settings->modules.count;
    loaded->selection.threads = settings->threads.count
                                    ? (struct thread_filter){.names = settings->threads.items,
                                                             .name_count = settings->threads.count}
                                    : (struct thread_filter){.names = scenario->threads,
                                                             .name_count = scenario->thread_count};
    if (settings->from.text) {
        loaded->selection.from = &loaded->from;
        if (!selection_init(&loaded->from, &loaded->code_index, &settings->from, 1, error))
            return false;
    }
    return guest_view_init(&loaded->view, &loaded->image, error);
}

void loaded_scenario_deinit(struct loaded_scenario *loaded)
{
    coverage_deinit(&loaded->coverage);
    launcher_deinit(&loaded->launcher);
    stored_stop_destroy(loaded->stored);
    guest_view_deinit(&loaded->view);
    landings_deinit(&loaded->landings);
    selection_deinit(&loaded->from);
    selection_deinit(&loaded->selection);
    code_index_deinit(&loaded->code_index);
    image_deinit(&loaded->image);
}

bool loaded_scenario_suits(const struct loaded_scenario *loaded, const struct unwinder *unwinder,
                           struct error *error)
{
    const struct image *image = &loaded->image;
    const struct place nowhere = {0};
    uint32_t reads = unwinder->declares.reads;
    size_t win64_count = image_count_modules(image, &pe_container);
    if (loaded->stored && !unwinder_walks_cores(unwinder, image->arch, error))
        return false;
    if (!unwinder_suits_arch(unwinder, image->arch, error) ||
        !launcher_suits(&loaded->launcher, unwinder, error))
        return false;
    if (image->runtime && !words_include(unwinder->declares.runtimes, image->runtime->name))
        return FAIL_UNSUPPORTED(error, nowhere, "it does not read the tables of %s (try -u %s)",
                                image->runtime->name, image->runtime->reference);
    if ((unwinder->declares.reports & TRUESTACK_REPORTS_SLOTS) &&
        (loaded->stored || image->live_runtime || (image->runtime && !image->runtime->describe)))
        return FAIL_UNSUPPORTED(error, nowhere,
                                "it describes slots, whose truth is not known here");
    uint32_t hides = unwinder->declares.hides;
    if (loaded->stored && hides && !stored_stop_tells_kinds(loaded->stored, hides, error))
        return false;
    if (!loaded->stored && !image->runtime && !image->live_runtime &&
        (loaded->has_run || !image_may_grow(image)) && (hides & TRUESTACK_NATIVE))
        return FAIL_UNSUPPORTED(error, nowhere, "it hides native frames, and there are no others");
    if (win64_count > 0 && !(reads & TRUESTACK_READS_WINDOWS_TABLES))
        return FAIL_UNSUPPORTED(error, nowhere, "it does not read Windows unwind tables");
    return win64_count == image->module_count || reads != TRUESTACK_READS_WINDOWS_TABLES ||
           FAIL_UNSUPPORTED(error, nowhere,
                            "it reads only Windows unwind tables, and there is ELF code");
}

static enum choice choose(void *context, const struct moment *moment)
{
    struct loaded_scenario *loaded = context;
    if (moment->chain->step - loaded->counted_steps >= PROGRESS_STEPS &&
        loaded->instruction_count) {
        loaded->counted_steps += PROGRESS_STEPS;
        *loaded->instruction_count += PROGRESS_STEPS;
    }
    if (loaded->coverage.module)
        coverage_note(&loaded->coverage, moment->site);
    if (loaded->landings.count == 0)
        return selection_choose_or_ignore(&loaded->selection, moment);
    // With signals, the stops are those inside the innermost handler.
    return moment->signal_depth < loaded->landings.count
               ? selection_pass(&loaded->selection, moment)
               : selection_choose(&loaded->selection, moment);
}

static bool interrupt(void *context, const struct moment *moment, struct signal_delivery *signal)
{
    struct loaded_scenario *loaded = context;
    return landings_interrupt(&loaded->landings, moment, signal);
}

static bool may_fault(const struct loaded_scenario *loaded)
{
    const struct scenario *scenario = loaded->scenario;
    bool may = stops_include_fault(scenario->stops, scenario->stop_count) ||
               stops_include_fault(loaded->selection.specs, loaded->selection.spec_count);
    for (size_t i = 0; i < scenario->signals.count; i++)
        may |=
            stops_include_fault(scenario->signals.items[i].at, scenario->signals.items[i].at_count);
    return may;
}

static bool check_reached(struct loaded_scenario *loaded, struct error *error)
{
    return (loaded->selection.has_had_enough || landings_check_reached(&loaded->landings, error)) &&
           selection_check_reached(&loaded->selection, error) &&
           (loaded->selection.was_cut || damage_plan_finish(&loaded->damage, error));
}

/** Done here once, before the forks for a trace, and not by each of them. */
static bool show_new_modules(struct loaded_scenario *loaded)
{
    if (!loaded->image.is_synthesised && !loaded->stored)
        code_index_prepare(&loaded->code_index);
    loaded->view_has_failed =
        loaded->view_has_failed || !guest_view_update(&loaded->view, &loaded->view_error);
    return !loaded->view_has_failed;
}

static void pass_on(void *context, struct trace *trace)
{
    struct loaded_scenario *loaded = context;
    damage_plan_update(&loaded->damage);
    if (show_new_modules(loaded) && loaded->consume)
        loaded->consume(loaded->context, trace);
}

static bool replay_core(struct loaded_scenario *loaded, struct error *error)
{
    struct trace *trace = &loaded->stored->trace;
    struct moment moment = {
        .site = trace->steps->site,
        .is_fault = stops_include_fault(loaded->selection.specs, loaded->selection.spec_count)};
    if (selection_choose(&loaded->selection, &moment) == CHOICE_STOP)
        pass_on(loaded, trace);
    return selection_check_reached(&loaded->selection, error) &&
           damage_plan_finish(&loaded->damage, error);
}

bool loaded_scenario_record(struct loaded_scenario *loaded,
                            void (*consume)(void *context, struct trace *trace), void *context,
                            struct error *error)
{
    const struct scenario *scenario = loaded->scenario;
    loaded->consume = consume;
    loaded->context = context;
    if (loaded->stored)
        return replay_core(loaded, error);
    struct recording recording = {
        .image = &loaded->image,
        .view = {scenario->windows_are_live, scenario->signals.walks_from_context},
        .launch = loaded->launcher.launch,
        .instruction_limit = loaded->settings->instruction_limit,
        .may_fault = may_fault(loaded),
        .choose = choose,
        .interrupt = loaded->landings.count ? interrupt : NULL,
        .consume = pass_on,
        .context = loaded,
        .kept = loaded->kept,
    };
    bool ok = record(&recording, error) && check_reached(loaded, error);
    loaded->has_run = true;
    if (show_new_modules(loaded))
        return ok;
    *error = loaded->view_error;
    return false;
}

bool loaded_scenario_keep_trace(struct loaded_scenario *loaded, struct trace **trace,
                                struct error *error)
{
    loaded->kept = trace;
    return loaded_scenario_record(loaded, NULL, NULL, error);
}
