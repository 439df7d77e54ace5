/* A scenario file, read and checked. docs/scenarios.md describes the format. */
#pragma once

#include "emulated/arch/arch.h"
#include "emulated/synth/program.h"
#include "harness/scenario/call.h"
#include "harness/scenario/edits.h"
#include "harness/scenario/launch_spec.h"
#include "harness/scenario/signals.h"
#include "harness/scenario/stop.h"
#include "harness/scenario/suite.h"
#include "harness/terms/terms.h"

#include <string.h>

/** An empty list allows all. */
static inline bool arches_allow(const struct arch *const *list, const struct arch *arch)
{
    for (const struct arch *const *listed = list; *listed; listed++)
        if (*listed == arch)
            return true;
    return !*list;
}

/** A finding that must occur. What the entry leaves out matches anything. */
struct known {
    struct place place;
    const char *function;
    /** Empty for any; then it is required of the references and allowed of the others. */
    const struct name *unwinders;
    size_t unwinder_count;
    /** Ends in NULL; empty for any. */
    const struct arch *arches[ARCH_LIMIT + 1];
    /** Each is its enum's _COUNT for any. */
    enum verdict verdict;
    enum diagnosis diagnosis;
    enum blame blame;
    /** The N of "pc off by N", or 0 for any. */
    uint64_t distance;
    const char *why;
};

/** In a scenario, `in: '*'` allows a finding in any function, and never requires it. */
static inline bool known_is_anywhere(const struct known *known)
{
    return known->function && strcmp(known->function, "*") == 0;
}

struct scenario {
    /** Owns all that the scenario points to. */
    struct arena arena;
    const char *path;
    const char *about;
    const char *origin;
    /** Ends in NULL; empty for all that can build it. */
    const struct arch *arches[ARCH_LIMIT + 1];
    struct place arches_place;

    /** Has no functions if `program_path` is given, but for those that a `call` imports. */
    struct program program;
    /** Already joined to the scenario's folder. */
    struct name program_path;
    struct launch_spec launch;
    /** If it has a function, `program_path` is a library and there are no `args`. */
    struct call_spec call;

    /** In place of a program: one instant of a real process, or NULL. */
    const struct capture *core;

    struct signal_specs signals;
    bool windows_are_live;
    const struct edit *edits;
    size_t edit_count;

    /** Empty for every instruction. */
    const struct stop_spec *stops;
    size_t stop_count;
    /** Those in which stops may lie, by name or number. Empty for all. */
    const struct name *threads;
    size_t thread_count;
    enum level level;
    /** `expect: {frames: [...]}`, innermost first, or empty. */
    const struct name *frames;
    size_t frame_count;
    const struct known *known;
    size_t known_count;
    /** Set only by scenario_read(). */
    struct suite suite;
};

extern const struct key scenario_keys[];

/** Reads and checks a YAML file. Deinit `scenario` either way. */
bool scenario_read(struct scenario *scenario, const char *path, struct error *error);
/** The same for bytes in memory; `path` is for messages and relative paths. */
bool scenario_parse(struct scenario *scenario, const char *path, const uint8_t *bytes, size_t size,
                    struct error *error);
void scenario_deinit(struct scenario *scenario);
