/* `truestack reduce`. */
#include "cli/reduce.h"

#include "cli/commands.h"
#include "harness/capture/save.h"
#include "harness/run/loaded_scenario.h"
#include "harness/scenario/writer.h"
#include "support/file.h"
#include "support/path.h"

#include <stdio.h>

/** The guest works in its scenario's folder, so a relative share would not be found from another.
 */
static bool check_can_move(const struct launch_spec *launch, struct arena *arena, const char *out,
                           struct error *error)
{
    for (size_t i = 0; out && i < launch->share_count; i++)
        if (*launch->shares[i].text != '/' &&
            !is_same_file(launch->folder, path_beside(arena, out, ".")))
            return FAIL(
                error, "the guest finds '%s' from the folder '%s', so --out must name a file there",
                launch->shares[i].text, launch->folder);
    return true;
}

/** Rewrites `*kept` for a scenario at `out`, or moves it to `*rest` if it lies outside. */
static void place_path(struct name *kept, struct name *rest, const char *out,
                       const struct launch_spec *launch, struct arena *arena)
{
    const char *path = kept->text ? launch_spec_locate(launch, arena, kept->text) : NULL;
    if (path && !is_in_folder(path, out ? path_beside(arena, out, ".") : launch->folder)) {
        rest->text = path_from(arena, NULL, path);
        kept->text = NULL;
    } else if (path && out) {
        kept->text = path_from(arena, out, path);
    }
}

/** What a scenario at `out` may say of the launch. The `rest` must be asked for again. */
static struct launch_spec launch_for(const char *out, const struct launch_spec *launch,
                                     struct launch_spec *rest, struct arena *arena)
{
    const char *folder = out ? path_beside(arena, out, ".") : launch->folder;
    struct launch_spec kept = *launch;
    *rest = (struct launch_spec){0};
    kept.share_count = 0;
    for (size_t i = 0; i < launch->share_count; i++)
        launch_spec_add_share(
            is_in_folder(launch_spec_locate(launch, arena, launch->shares[i].text), folder) ? &kept
                                                                                            : rest,
            arena, launch->shares[i]);
    place_path(&kept.input, &rest->input, out, launch, arena);
    place_path(&kept.sysroot, &rest->sysroot, out, launch, arena);
    return kept;
}

bool write_reduction(const struct reduction *reduction, struct options *options, const char *out,
                     const char *program, struct launch_spec *rest, struct error *error)
{
    const struct text *reduced = &reduction->yaml;
    struct scenario scenario;
    struct text yaml = {0};
    bool ok =
        scenario_parse(&scenario, "", (const uint8_t *)reduced->bytes, reduced->length, error);
    if (ok && scenario.program_path.text) {
        scenario.program_path.text =
            path_from(&scenario.arena, out, program ? program : scenario.program_path.text);
        scenario.launch = launch_for(out, &options->settings.launch, rest, &options->arena);
    }
    if (ok && scenario.core)
        scenario.core = capture_moved_to(&scenario.arena, scenario.core, out);
    ok = ok && scenario_write(&yaml, &scenario, error);
    if (ok && out)
        ok = file_write(out, yaml.bytes, yaml.length, error);
    else if (ok)
        print_text(&yaml);
    text_deinit(&yaml);
    scenario_deinit(&scenario);
    return ok;
}

static bool reduce_scenario(struct reduction *reduction, const struct settings *settings,
                            const struct scenario *scenario, struct error *error)
{
    bool has_run = false;
    (void)FAIL_AT(error, scenario->arches_place, "the scenario is for other architectures");
    for (const struct arch *const *arch = arches; *arch; arch++) {
        if (!arches_allow(scenario->arches, *arch) || !arches_allow(settings->arches, *arch))
            continue;
        struct error failure;
        if (reduce(reduction, scenario, *arch, settings, (struct symptom){0}, NULL, &failure))
            return true;
        bool has_no_finding = reduction->has_no_finding;
        bool is_unsupported = failure.kind == ERROR_UNSUPPORTED;
        reduction_deinit(reduction);
        if (!is_unsupported || !has_run)
            *error = failure;
        has_run |= has_no_finding;
        *reduction =
            (struct reduction){.has_no_finding = has_no_finding || (has_run && is_unsupported)};
        if ((!has_no_finding && !is_unsupported) || scenario->program_path.text)
            break;
    }
    return false;
}

/** It is settled once, because the candidates lie in no folder. */
static bool choose_launch(struct options *options, const struct scenario *scenario, const char *out,
                          struct error *error)
{
    struct launch_spec *launch = &options->settings.launch;
    struct launch_spec asked = *launch;
    return !scenario->program_path.text ||
           (launch_spec_choose(launch, &options->arena, scenario, &asked, error) &&
            check_can_move(launch, &options->arena, out, error));
}

bool reduce_for_file(struct reduction *reduction, struct options *options,
                     const struct scenario *scenario, const char *out, struct error *error)
{
    *reduction = (struct reduction){0};
    return choose_launch(options, scenario, out, error) &&
           reduce_scenario(reduction, &options->settings, scenario, error);
}

static void ask_for_rest(const struct launch_spec *rest)
{
    struct text options = {0};
    launch_spec_add_options(&options, rest);
    if (options.length)
        fprintf(stderr,
                "note: a scenario names nothing outside its folder, so run this one with%s\n",
                options.bytes);
    text_deinit(&options);
}

enum exit_status reduce_command(struct options *options)
{
    struct error error;
    struct scenario scenario = {0};
    struct reduction reduction = {0};
    struct launch_spec rest = {0};
    bool ok =
        (options->paths.count == 1 ||
         FAIL(&error, "`reduce` needs one scenario or program (see --help)")) &&
        (options->settings.unwinders.count == 1 || FAIL(&error, "`reduce` takes one unwinder")) &&
        read_scenario_or_program(&scenario, options->paths.items[0], &error) &&
        reduce_for_file(&reduction, options, &scenario, options->out_path, &error) &&
        write_reduction(&reduction, options, options->out_path, NULL, &rest, &error);
    ask_for_rest(&rest);
    reduction_deinit(&reduction);
    scenario_deinit(&scenario);
    return ok ? EXIT_AS_EXPECTED : print_error(&error);
}
