/* Checks scenarios with the unwinder in this very process, as fast as they can be checked. */
#pragma once

#include "fuzz/reduce/site.h"
#include "harness/host/session.h"
#include "harness/host/watchdog.h"
#include "harness/judge/finding.h"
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
};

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

    /* The result of the last run. */
    struct counts counts;
    struct suspect suspects[SUSPECT_LIMIT];
    /** Raised last, since a process that shares this may kill ours at any time. */
    _Atomic size_t suspect_count;

    /* Private. */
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
