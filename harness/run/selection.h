/* Which instructions of a run are stops. */
#pragma once

#include "emulated/record/record.h"
#include "harness/run/novelty.h"
#include "harness/scenario/stop.h"
#include "harness/tables/code_index.h"

/** One address range that a stop_spec stands for. A name can stand for several. */
struct stop_target {
    size_t spec;
    /** NULL for any. */
    const struct module *module;
    uint64_t start;
    uint64_t end;
    uint64_t visit;
    /** It is the `last` of a STOP_RANGE. */
    bool closes;
};

enum spec_state {
    SPEC_UNREACHED,
    /** For a range: between its ends. */
    SPEC_ACTIVE,
    /** It can choose nothing more. */
    SPEC_SPENT,
};

struct selection {
    const struct stop_spec *specs;
    size_t spec_count;
    enum spec_state *states;
    size_t spent_count;
    VECTOR(struct stop_target) targets;
    struct novelty novelty;
    /** The --from that is still awaited, or NULL. */
    struct selection *from;
    /** 0 for no limit. */
    uint64_t max_stops;
    uint64_t chosen;
    /** `max_stops` left some of the run out. */
    bool was_cut;
    bool has_had_enough;
};

/** No specs means every instruction. Deinit `selection` either way. */
bool selection_init(struct selection *selection, struct code_index *code_index,
                    const struct stop_spec *specs, size_t count, struct error *error);
void selection_deinit(struct selection *selection);

bool stops_include_fault(const struct stop_spec *specs, size_t count);

enum choice selection_choose(struct selection *selection, const struct moment *moment);
/** For an instruction that cannot be a stop, but may be the `from`. */
enum choice selection_pass(struct selection *selection, const struct moment *moment);

/** After the run: fails if a stop was never reached. */
bool selection_check_reached(const struct selection *selection, struct error *error);

/** The text of a stop_spec that chooses just this step. */
struct name_text selection_name_step(const struct image *image, const struct step *step);
