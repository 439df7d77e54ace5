#include "fuzz/reduce/probe.h"

#include "harness/report/json.h"
#include "harness/run/job.h"

static bool member_fits(const json_t *finding, const char *key, const char *wanted)
{
    return !wanted || strcmp(json_text_at(finding, key), wanted) == 0;
}

/** The stops are the last words of the command, unless it has to repeat a whole run. */
static void read_replay(struct arena *arena, const char *replay, struct probe_result *probed)
{
    static const char option[] = " --stop ";
    const char *rest = replay;
    for (const char *arch = replay; (arch = strstr(arch, " --arch ")); arch++)
        rest = arch;
    if (strstr(rest, " --max-stops "))
        return;
    while ((rest = strstr(rest, option)) && probed->replay_count < REPLAY_STOP_LIMIT) {
        rest += strlen(option);
        probed->stops[probed->replay_count++] = arena_copy(arena, rest, strcspn(rest, " "));
    }
}

static void read_findings(const struct prober *prober, const json_t *findings,
                          struct probe_result *probed)
{
    struct arena *arena = prober->arena;
    struct text known_in = {0};
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        if (json_flag_at(finding, "known")) {
            text_add(&known_in, "%s ", json_text_at(finding, "function"));
        } else if (!probed->culprit && member_fits(finding, "verdict", prober->wanted.verdict) &&
                   member_fits(finding, "diagnosis", prober->wanted.diagnosis) &&
                   member_fits(finding, "blame", prober->wanted.blame)) {
            probed->culprit = arena_string(arena, json_text_at(finding, "function"));
            probed->symptom = (struct symptom){
                arena_string(arena, json_text_at(finding, "verdict")),
                arena_string(arena, json_text_at(finding, "diagnosis")),
                arena_string(arena, json_text_at(finding, "blame")),
            };
            read_replay(arena, json_text_at(finding, "replay"), probed);
        }
    }
    probed->known_in = arena_string(arena, text_string(&known_in));
    text_deinit(&known_in);
}

static bool read_report(const struct prober *prober, const struct scenario *scenario,
                        const json_t *report, struct probe_result *probed, struct error *error)
{
    enum status status = json_status(report);
    probed->has_error = status == STATUS_ERROR || status == STATUS_UNSUPPORTED;
    // The first few stops may have only frames that the unwinder hides, which is `unsupported`.
    probed->was_cut = status != STATUS_ERROR && json_flag_at(report, "partial") &&
                      json_count_at(report, "abandoned") == 0;
    if (probed->has_error) {
        error_set(error, json_error_kind(report),
                  (struct place){.file = json_text_at(report, "where")}, "%s",
                  json_text_at(report, "reason"));
        return false;
    }
    probed->arch = arch_by_name(json_text_at(report, "arch"));
    probed->stop_count = json_count_at(report, "stops");
    read_findings(prober, json_object_get(report, "findings"), probed);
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
                      .progress = &progress};
    json_t *report = job_run_alone(&job);
    *probed = (struct probe_result){.has_error = !report};
    bool found = report ? read_report(prober, scenario, report, probed, error)
                        : FAIL_HARNESS(error, "the emulator died");
    json_decref(report);
    return found;
}
