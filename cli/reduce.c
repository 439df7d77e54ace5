/* `truestack reduce`. */
#include "fuzz/reduce/reduce.h"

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

/** What a scenario at `out` may say of the launch. The user is told to ask for the rest again. */
static struct launch_spec launch_for(const char *out, const struct launch_spec *launch,
                                     struct arena *arena)
{
    const char *folder = out ? path_beside(arena, out, ".") : launch->folder;
    struct launch_spec kept = *launch;
    struct launch_spec rest = {0};
    kept.share_count = 0;
    for (size_t i = 0; i < launch->share_count; i++)
        launch_spec_add_share(
            is_in_folder(launch_spec_locate(launch, arena, launch->shares[i].text), folder) ? &kept
                                                                                            : &rest,
            arena, launch->shares[i]);
    place_path(&kept.input, &rest.input, out, launch, arena);
    place_path(&kept.sysroot, &rest.sysroot, out, launch, arena);
    struct text options = {0};
    launch_spec_add_options(&options, &rest);
    if (options.length)
        fprintf(stderr,
                "note: a scenario names nothing outside its folder, so run this one with%s\n",
                options.bytes);
    text_deinit(&options);
    return kept;
}

static bool write_result(const struct text *reduced, const struct options *options,
                         struct error *error)
{
    const char *out = options->out_path;
    struct scenario scenario;
    struct text yaml = {0};
    bool ok =
        scenario_parse(&scenario, "", (const uint8_t *)reduced->bytes, reduced->length, error);
    if (ok && scenario.program_path.text) {
        scenario.program_path.text = path_from(&scenario.arena, out, scenario.program_path.text);
        scenario.launch = launch_for(out, &options->settings.launch, &scenario.arena);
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

/** Takes the first architecture on which the scenario fails. */
static bool reduce_scenario(const struct options *options, const struct scenario *scenario,
                            struct error *error)
{
    const struct settings *settings = &options->settings;
    bool has_run = false;
    (void)FAIL_AT(error, scenario->arches_place, "the scenario is for other architectures");
    for (const struct arch *const *arch = arches; *arch; arch++) {
        if (!arches_allow(scenario->arches, *arch) || !arches_allow(settings->arches, *arch))
            continue;
        struct reduction reduction;
        struct error failure;
        bool is_reduced =
            reduce(&reduction, scenario, *arch, settings, (struct symptom){0}, &failure);
        bool is_written = is_reduced && write_result(&reduction.yaml, options, &failure);
        bool has_no_finding = reduction.has_no_finding;
        reduction_deinit(&reduction);
        if (is_written)
            return true;
        bool is_unsupported = !is_reduced && failure.kind == ERROR_UNSUPPORTED;
        if (!is_unsupported || !has_run)
            *error = failure;
        has_run |= has_no_finding;
        if ((!has_no_finding && !is_unsupported) || scenario->program_path.text)
            break;
    }
    return false;
}

/** It is settled once, because the candidates lie in no folder. */
static bool choose_launch(struct options *options, const struct scenario *scenario,
                          struct error *error)
{
    struct launch_spec *launch = &options->settings.launch;
    struct launch_spec asked = *launch;
    return !scenario->program_path.text ||
           (launch_spec_choose(launch, &options->arena, scenario, &asked, error) &&
            check_can_move(launch, &options->arena, options->out_path, error));
}

enum exit_status reduce_command(struct options *options)
{
    struct error error;
    struct scenario scenario = {0};
    bool ok =
        (options->paths.count == 1 ||
         FAIL(&error, "`reduce` needs one scenario or program (see --help)")) &&
        (options->settings.unwinders.count == 1 || FAIL(&error, "`reduce` takes one unwinder")) &&
        read_scenario_or_program(&scenario, options->paths.items[0], &error) &&
        choose_launch(options, &scenario, &error) && reduce_scenario(options, &scenario, &error);
    scenario_deinit(&scenario);
    return ok ? EXIT_AS_EXPECTED : print_error(&error);
}
