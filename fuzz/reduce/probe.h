/* Runs a scenario in child processes and looks for one finding. */
#pragma once

#include "fuzz/reduce/reduce.h"
#include "harness/judge/finding.h"
#include "harness/run/pool.h"

struct prober;
struct probe_result;

/** True if a finding fits `wanted` and is not known. Otherwise `error` may say what happened. */
typedef bool probe_function(const struct prober *prober, const struct scenario *scenario,
                            struct probe_result *probed, struct error *error);

struct prober {
    probe_function *probe;
    void *context;
    /** The scenario is as small as it gets, and needs only the last touches. */
    bool only_finishes;
    /** Holds the strings of every result. */
    struct arena *arena;
    struct settings settings;
    struct tokens tokens;
    const struct arch *arch;
    struct symptom wanted;
    /** NULL until a finding has been chosen. Then no time goes on the replays of others. */
    const struct finding_kind *kind;
    /** May be NULL. */
    const struct deadline *deadline;
};

struct probe_result {
    /** --max-stops ended the run early. */
    bool was_cut;
    /** The case could not be run to its end. */
    bool has_error;
    const struct arch *arch;
    uint64_t stop_count;
    /** The functions of findings that the scenario knows, separated by spaces. */
    const char *known_in;

    /* Of the finding, if there is one. */
    struct symptom symptom;
    struct finding_kind kind;
    const char *culprit;
    /** Stops that show it by themselves. There may be none. */
    const char *stops[REPLAY_STOP_LIMIT];
    size_t replay_count;
};

/** Runs it as `run` does. */
probe_function probe_scenario;

/** Makes it the probed finding, if its kind is wanted. */
bool probe_take(const struct prober *prober, struct finding_kind kind, const char *function,
                struct probe_result *probed);

/** As reduce(), which gives `probe_scenario`. It fills in the prober's `arena` and `tokens`. */
bool reduce_with(struct reduction *reduction, const struct scenario *scenario, struct prober prober,
                 struct error *error);
