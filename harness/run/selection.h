/* Which instructions of a run are stops. */
#pragma once

#include "emulated/record/record.h"
#include "harness/run/first_visits.h"
#include "harness/run/module_filter.h"
#include "harness/run/novelty.h"
#include "harness/run/stop_targets.h"
#include "harness/run/thread_filter.h"

enum spec_state {
    SPEC_UNREACHED,
    /** For a range: between its ends. */
    SPEC_ACTIVE,
    /** It can choose nothing more. */
    SPEC_SPENT,
};

struct selection {
    struct stop_spec *specs;
    size_t spec_count;
    enum spec_state *states;
    size_t spent_count;
    struct stop_targets targets;
    bool has_first;
    struct first_visits first_visits;
    struct novelty novelty;
    /** Its names may be set after selection_init(). */
    struct module_filter modules;
    struct thread_filter threads;
    /** The --from that is still awaited, or NULL. */
    struct selection *from;
    /** 0 for no limit. */
    uint64_t max_stops;
    uint64_t chosen;
    /** Counts the events that may change the choice at a site, but for switches of threads. */
    uint64_t events;
    /** The choice that is being made may differ at another visit of its site. */
    bool may_vary;
    /** `max_stops` left some of the run out. */
    bool was_cut;
    bool has_had_enough;
};

/**
 * No specs means every instruction. An unknown name fails here only if no more modules can come.
 * Deinit `selection` either way.
 */
bool selection_init(struct selection *selection, struct code_index *code_index,
                    const struct stop_spec *specs, size_t count, struct error *error);
void selection_deinit(struct selection *selection);

bool stops_include_fault(const struct stop_spec *specs, size_t count);

/** Whether all of its specs name places, and none a kind of instruction. */
bool selection_names_places(const struct selection *selection);

enum choice selection_choose(struct selection *selection, const struct moment *moment);
/** The same, but may say CHOICE_IGNORE. */
enum choice selection_choose_or_ignore(struct selection *selection, const struct moment *moment);
/** For an instruction that cannot be a stop, but may be the `from`. */
enum choice selection_pass(struct selection *selection, const struct moment *moment);

/** After the run: fails if a name stayed unknown, or a stop was never reached. */
bool selection_check_reached(struct selection *selection, struct error *error);
