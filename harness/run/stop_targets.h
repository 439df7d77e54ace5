/* From the names in stops to addresses, as modules are loaded; and from a step back to a name. */
#pragma once

#include "emulated/truth/trace.h"
#include "harness/run/generated_stops.h"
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
    /** If its `point` is set, it stands for the range and the visit. */
    struct generated_stop generated;
};

/** Set the first three members, and zero the rest. */
struct stop_targets {
    struct code_index *code_index;
    const struct stop_spec *specs;
    size_t spec_count;
    VECTOR(struct stop_target) found;
    /** How many of the image's modules have been searched. */
    size_t module_count;
    bool has_seen_runtime;
};

void stop_targets_deinit(struct stop_targets *targets);

/** Adds what the specs stand for in the modules that are new. */
void stop_targets_update(struct stop_targets *targets);

/** For the spec's `first` or, if `closes`, its `last`. */
size_t stop_targets_count(const struct stop_targets *targets, size_t spec, bool closes);

/** Fails if a name in the spec stands for nothing so far. */
bool stop_targets_check(const struct stop_targets *targets, size_t spec, struct error *error);

/** Whether the spec is that word. Code that is spelled just so comes first. */
bool stop_is_keyword(const struct image *image, const struct stop_spec *spec, const char *keyword);

/** The text of a stop_spec that chooses just this step. */
struct name_text selection_name_step(const struct image *image, const struct step *step);
