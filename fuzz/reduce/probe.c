#include "fuzz/reduce/probe.h"

#include "fuzz/reduce/site.h"
#include "harness/run/job.h"
#include "harness/run/loaded_scenario.h"

static bool word_fits(const char *word, const char *wanted)
{
    return !wanted || strcmp(word, wanted) == 0;
}

static bool site_fits(const struct prober *prober, const struct scenario *scenario,
                      const struct finding_result *finding)
{
    if (!prober->wanted.site)
        return true;
    struct loaded_scenario loaded;
    struct error error;
    bool fits = loaded_scenario_init(&loaded, scenario, prober->arch, &prober->settings, &error) &&
                site_is_within(prober->wanted.site, &loaded.image, finding->function,
                               finding->first_offset, finding->last_offset);
    loaded_scenario_deinit(&loaded);
    return fits;
}

static bool kind_fits(const struct prober *prober, struct finding_kind kind)
{
    return word_fits(verdict_names[kind.verdict], prober->wanted.verdict) &&
           word_fits(diagnosis_text(kind.diagnosis, kind.distance).text,
                     prober->wanted.diagnosis) &&
           word_fits(blame_names[kind.blame], prober->wanted.blame);
}

bool probe_take(const struct prober *prober, struct finding_kind kind, const char *function,
                struct probe_result *probed)
{
    if (!kind_fits(prober, kind))
        return false;
    const char *diagnosis =
        arena_string(prober->arena, diagnosis_text(kind.diagnosis, kind.distance).text);
    probed->culprit = arena_string(prober->arena, function);
    probed->kind = kind;
    probed->symptom = (struct symptom){verdict_names[kind.verdict], diagnosis,
                                       blame_names[kind.blame], prober->wanted.site};
    return true;
}

static void take_if_wanted(const struct prober *prober, const struct scenario *scenario,
                           const struct finding_result *finding, struct probe_result *probed)
{
    if (!kind_fits(prober, finding->kind) || !site_fits(prober, scenario, finding))
        return;
    probe_take(prober, finding->kind, finding->function, probed);
    for (size_t i = 0; i < REPLAY_STOP_LIMIT && finding->replay_stops[i]; i++)
        probed->stops[probed->replay_count++] =
            arena_string(prober->arena, finding->replay_stops[i]);
}

static bool read_result(const struct prober *prober, const struct scenario *scenario,
                        const struct case_result *result, struct probe_result *probed,
                        struct error *error)
{
    probed->has_error = result->status >= STATUS_ERROR;
    // The first few stops may have only frames that the unwinder hides, which is `unsupported`.
    probed->was_cut =
        result->status != STATUS_ERROR && result->is_partial && result->counts.abandoned == 0;
    if (probed->has_error) {
        *error = case_result_error(result);
        return false;
    }
    probed->arch = arch_by_name(result->arch);
    probed->stop_count = result->counts.stops;
    struct text known_in = {0};
    for (size_t i = 0; i < result->finding_count; i++) {
        if (result->findings[i].is_known)
            text_add(&known_in, "%s ", result->findings[i].function);
        else if (!probed->culprit)
            take_if_wanted(prober, scenario, &result->findings[i], probed);
    }
    probed->known_in = arena_take_text(prober->arena, &known_in);
    return probed->culprit || FAIL_AT(error, (struct place){.file = scenario->path},
                                      "there is nothing to reduce: %s has no %sfinding here",
                                      prober->settings.unwinders.items->label,
                                      prober->wanted.verdict  ? "such "
                                      : scenario->known_count ? "new "
                                                              : "");
}

bool probe_scenario(const struct prober *prober, const struct scenario *scenario,
                    struct probe_result *probed, struct error *error)
{
    _Atomic uint64_t progress = 0;
    struct job job = {.settings = &prober->settings,
                      .scenario = scenario,
                      .arch = scenario->program_path.text ? NULL : prober->arch,
                      .tokens = &prober->tokens,
                      .progress = &progress,
                      .replayed_kind = prober->kind,
                      .deadline = prober->deadline};
    struct case_list list = {0};
    *probed = (struct probe_result){.has_error = true};
    bool found = (!deadline_has_passed(prober->deadline) || FAIL(error, "the time is up")) &&
                 job_run_alone(&job, &list, error) &&
                 read_result(prober, scenario, list.cases.items, probed, error);
    case_list_deinit(&list);
    return found;
}
