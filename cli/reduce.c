/* `truestack reduce`. */
#include "fuzz/reduce/reduce.h"

#include "cli/commands.h"
#include "harness/capture/save.h"
#include "harness/run/loaded_scenario.h"
#include "harness/scenario/writer.h"
#include "support/file.h"
#include "support/path.h"

static bool write_result(const struct text *reduced, const char *out, struct error *error)
{
    struct scenario scenario;
    struct text yaml = {0};
    bool ok =
        scenario_parse(&scenario, "", (const uint8_t *)reduced->bytes, reduced->length, error);
    if (ok && scenario.program_path.text)
        scenario.program_path.text = path_from(&scenario.arena, out, scenario.program_path.text);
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
        bool is_written = is_reduced && write_result(&reduction.yaml, options->out_path, &failure);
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

enum exit_status reduce_command(struct options *options)
{
    struct error error;
    struct scenario scenario = {0};
    bool ok =
        (options->paths.count == 1 ||
         FAIL(&error, "`reduce` needs one scenario or program (see --help)")) &&
        (options->settings.unwinders.count == 1 || FAIL(&error, "`reduce` takes one unwinder")) &&
        read_scenario_or_program(&scenario, options->paths.items[0], &error) &&
        reduce_scenario(options, &scenario, &error);
    scenario_deinit(&scenario);
    return ok ? EXIT_AS_EXPECTED : print_error(&error);
}
