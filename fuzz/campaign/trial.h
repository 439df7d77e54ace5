/* Checks scenarios with the unwinder in this very process, as fast as they can be checked. */
#pragma once

#include "fuzz/reduce/site.h"
#include "harness/host/session.h"
#include "harness/host/watchdog.h"
#include "harness/judge/finding.h"
#include "harness/result/case_result.h"
#include "harness/run/loaded_scenario.h"

/** A finding that the mode does not excuse. */
struct suspect {
    enum verdict verdict;
    enum diagnosis diagnosis;
    uint64_t distance;
    enum blame blame;
    /** As in struct finding. */
    bool needs_idleness;
    /** Tells apart findings that may have different causes, whatever the program around them. */
    uint64_t signature;
    struct step_site site;
    /** The one whose step went wrong. */
    char function[32];
};

static inline struct finding_kind suspect_kind(const struct suspect *suspect)
{
    return (struct finding_kind){suspect->verdict, suspect->diagnosis, suspect->distance,
                                 suspect->blame};
}

enum {
    SUSPECT_LIMIT = 8,
    /** What to allow for building and recording, and for the unwinder's open() and close(). */
    SET_UP_MICROSECONDS = 10000000,
};

struct trial {
    /** Has one unwinder. */
    const struct settings *settings;
    /** Changed at each walk, for a watchdog. May be NULL. */
    struct pulse *pulse;
    /** Lost registers add to `shortfall` at level `exact` too, though they are no suspects. */
    bool counts_losses;
    /** May be NULL. Once it returns true for a suspect, no more stops of the run are walked. */
    bool (*is_enough)(void *context, const struct suspect *suspect);
    void *context;

    /* The result of the last run. */
    struct counts counts;
    /** Those that were not walked count too. */
    uint64_t stop_count;
    /** The settings' `max_stops` ended it early. */
    bool was_cut;
    /**
     * Grows with each walk that fails, with the frames that it then lacks, and with each register
     * that is lost. Mending a fault lowers it, even where that uncovers another.
     */
    uint64_t shortfall;
    struct suspect suspects[SUSPECT_LIMIT];
    /** Raised last, since a process that shares this may kill ours at any time. */
    _Atomic size_t suspect_count;

    /* Private. */
    bool has_enough;
    struct answer *answer;
    struct truth spare;
};

/** Loads the plug-in into this process. Deinit `trial` either way. */
bool trial_init(struct trial *trial, const struct settings *settings, struct error *error);
void trial_deinit(struct trial *trial);

/** Builds, records and walks. The unwinder is opened for this scenario alone. */
bool trial_run(struct trial *trial, const struct scenario *scenario, const struct arch *arch,
               struct error *error);

/** Giving up at once is a fault only in an unwinder that does no better at any stop. */
void trial_drop_idle_suspects(struct trial *trial);
void trial_clear_results(struct trial *trial);

/**
 * Walks one step of a trace that was recorded earlier, with `loaded->damage` as it now is.
 * `session` is open on that loaded scenario. The results are those of this step alone.
 */
bool trial_walk(struct trial *trial, struct session *session, struct loaded_scenario *loaded,
                struct trace *trace, size_t step, enum level level, struct error *error);
