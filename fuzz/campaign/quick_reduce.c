#include "fuzz/campaign/quick_reduce.h"

#include "fuzz/campaign/trial.h"
#include "fuzz/reduce/probe.h"
#include "support/child.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    YAML_LIMIT = 1 << 20,
};

/** Shared with the process that reduces. */
struct outcome {
    struct pulse pulse;
    /** 0 unless it was reduced. */
    size_t size;
    uint8_t yaml[YAML_LIMIT];
};

struct search {
    const struct prober *prober;
    struct probe_result *probed;
};

static bool take_if_wanted(void *context, const struct suspect *suspect)
{
    const struct search *search = context;
    const char *site = search->prober->wanted.site;
    return (!site || strcmp(site, suspect->site.word) == 0) &&
           probe_take(search->prober, suspect_kind(suspect), suspect->function, search->probed);
}

static bool probe_by_trial(const struct prober *prober, const struct scenario *scenario,
                           struct probe_result *probed, struct error *error)
{
    struct trial *trial = prober->context;
    struct search search = {prober, probed};
    trial->settings = &prober->settings;
    trial->is_enough = take_if_wanted;
    trial->context = &search;
    pulse_allow(trial->pulse, SET_UP_MICROSECONDS);
    *probed = (struct probe_result){.arch = prober->arch, .known_in = ""};
    bool has_run = trial_run(trial, scenario, prober->arch, error);
    trial->context = NULL;
    probed->was_cut = has_run && trial->was_cut;
    probed->stop_count = trial->stop_count;
    return has_run && probed->culprit;
}

static void reduce_here(struct outcome *outcome, const struct scenario *scenario,
                        struct prober prober)
{
    struct trial trial;
    struct reduction reduction;
    struct error error;
    child_isolate(false);
    if (!trial_init(&trial, &prober.settings, &error))
        return;
    trial.pulse = &outcome->pulse;
    prober.probe = probe_by_trial;
    prober.context = &trial;
    if (!reduce_with(&reduction, scenario, prober, &error) || reduction.yaml.length > YAML_LIMIT)
        return;
    memcpy(outcome->yaml, reduction.yaml.bytes, reduction.yaml.length);
    outcome->size = reduction.yaml.length;
}

/** Deinit `smaller` either way. */
static bool reduce_in_child(struct scenario *smaller, const struct scenario *scenario,
                            struct prober prober)
{
    struct outcome *outcome = shared_allocate(sizeof *outcome);
    struct error error;
    int status = 0;
    outcome->pulse.deadline = prober.deadline;
    pulse_allow(&outcome->pulse, SET_UP_MICROSECONDS);
    pid_t pid = child_fork();
    if (pid == 0) {
        reduce_here(outcome, scenario, prober);
        _exit(EXIT_SUCCESS);
    }
    bool ok = watchdog_wait(pid, &outcome->pulse, &status) && outcome->size > 0 &&
              scenario_parse(smaller, scenario->path, outcome->yaml, outcome->size, &error);
    shared_free(outcome, sizeof *outcome);
    return ok;
}

bool quick_reduce(struct reduction *reduction, const struct scenario *scenario,
                  const struct arch *arch, const struct settings *settings, struct symptom wanted,
                  const struct deadline *deadline, struct error *error)
{
    struct prober prober = {.probe = probe_scenario,
                            .settings = *settings,
                            .arch = arch,
                            .wanted = wanted,
                            .deadline = deadline};
    struct scenario smaller = {0};
    *reduction = (struct reduction){0};
    bool ok = reduce_in_child(&smaller, scenario, prober);
    prober.only_finishes = true;
    ok = ok && reduce_with(reduction, &smaller, prober, error);
    scenario_deinit(&smaller);
    if (ok)
        return true;
    reduction_deinit(reduction);
    return reduce(reduction, scenario, arch, settings, wanted, deadline, error);
}
