/* What the user asked for, beyond the scenarios. */
#pragma once

#include "harness/host/unwinder.h"
#include "harness/scenario/call.h"
#include "harness/scenario/scenario.h"
#include "harness/terms/terms.h"
#include "support/alloc.h"
#include "support/text.h"

struct settings {
    /** How to call truestack in a replay command. */
    const char *command;
    VECTOR(struct unwinder) unwinders;
    /** The user named no unwinder, so each image gets the reference that suits it. */
    bool uses_references;
    /** Ends in NULL; empty for all. */
    const struct arch *arches[ARCH_LIMIT + 1];
    /** If there are any, they replace a scenario's. */
    VECTOR(struct stop_spec) stops;
    /** Its `text` is NULL if there is none. */
    struct stop_spec from;
    /** If there are any, stops lie only in the modules so named. */
    VECTOR(const char *) modules;
    /** The same for threads, in place of a scenario's. */
    VECTOR(struct name) threads;
    /** Of the fuzzer. */
    uint64_t seed;
    /** See call_spec_choose(). */
    struct call_spec call;
    /** See launch_spec_choose(). */
    struct launch_spec launch;
    /** A descriptor for what the guest writes to standard output and error, or 0. */
    int guest_output;
    /** 0 for no limit. */
    uint64_t max_stops;
    uint64_t instruction_limit;
    /** LEVEL_COUNT to leave it to the scenario. */
    enum level level;
    /** Tags, separated by spaces. */
    struct text without;
    unsigned jobs;
    /** Gives each case what the HTML report shows of its instructions. */
    bool keeps_samples;
    /** Gives each finding its `at`. */
    bool has_baseline;
};
