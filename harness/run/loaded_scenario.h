/* One scenario on one architecture, built and ready to record. */
#pragma once

#include "harness/damage/plan.h"
#include "harness/host/guest_view.h"
#include "harness/run/coverage.h"
#include "harness/run/landings.h"
#include "harness/run/launcher.h"
#include "harness/run/settings.h"
#include "harness/scenario/scenario.h"
#include "harness/stored/stop.h"

/** Reads a scenario, or makes one that runs an ELF or PE file. Deinit `scenario` either way. */
bool read_scenario_or_program(struct scenario *scenario, const char *path, struct error *error);

struct loaded_scenario {
    const struct scenario *scenario;
    const struct settings *settings;
    struct image image;
    struct launcher launcher;
    struct code_index code_index;
    struct guest_view view;
    struct selection from;
    /** If set, the instructions of every pass are added to it, by the million. */
    _Atomic uint64_t *instruction_count;
    /** How many steps of this pass have been added to that. */
    uint64_t counted_steps;
    /** So its image has all the modules that it will have. */
    bool has_run;
    struct selection selection;
    struct landings landings;
    struct damage_plan damage;
    /** NULL unless the scenario is from a core. */
    struct stored_stop *stored;
    /** Of the library, if one of its functions is called. */
    struct coverage coverage;

    /* Private. */
    void (*consume)(void *context, struct trace *trace);
    void *context;
    struct trace **kept;
    bool view_has_failed;
    struct error view_error;
};

/**
 * `arch` is ignored for a real program, which has its own. `loaded` must not move afterwards.
 * Deinit it either way.
 */
bool loaded_scenario_init(struct loaded_scenario *loaded, const struct scenario *scenario,
                          const struct arch *arch, const struct settings *settings,
                          struct error *error);
void loaded_scenario_deinit(struct loaded_scenario *loaded);

/** Fails with ERROR_UNSUPPORTED if the unwinder's declarations rule this image out. */
bool loaded_scenario_suits(const struct loaded_scenario *loaded, const struct unwinder *unwinder,
                           struct error *error);

/** Runs it and hands out the traces, as record() does. A stop never reached is an error. */
bool loaded_scenario_record(struct loaded_scenario *loaded,
                            void (*consume)(void *context, struct trace *trace), void *context,
                            struct error *error);

/** Runs it and keeps only the last trace, which is all of a short run. See recording.kept. */
bool loaded_scenario_keep_trace(struct loaded_scenario *loaded, struct trace **trace,
                                struct error *error);
