/* Failing stops folded by cause, and the counts that go with them. Nothing here holds a pointer. */
#pragma once

#include "harness/judge/by_code.h"
#include "harness/judge/diagnose.h"
#include "harness/judge/give_ups.h"

enum {
    EXPLANATION_SIZE = 3072,
    /** A replay needs its own stop, and perhaps one before it. */
    REPLAY_STOP_LIMIT = 2,
    OFFSET_LIMIT = 64,
    FUNCTION_TRAITS_SIZE = 512,
};

struct finding {
    /** Equal for stops with one cause. */
    uint64_t key;
    enum verdict verdict;
    enum diagnosis diagnosis;
    uint64_t distance;
    enum blame blame;
    /** The set of callee-saved registers that were wrong, or lost. */
    uint32_t registers;
    /** Those that all its steps have: see traits_of_step(). */
    uint32_t traits;
    /** It stands only if no stop of the case got past frame 0. */
    bool needs_idleness;
    /** It blames tables that the builder meant to be right. */
    bool is_our_fault;
    /** It is no failure, and is kept only for entries that expect one: see walk_result.h. */
    bool is_excused;

    uint64_t function_start;
    struct name_text function;
    uint64_t first_offset;
    uint64_t last_offset;
    uint64_t stops;
    /** The number, within its trace, of the last walk that counted among them. */
    uint64_t last_walk;
    /** How many different pcs its steps went wrong from. The case counts them. */
    uint64_t pcs;
    /** The offsets of the first so many of them. */
    uint32_t offsets[OFFSET_LIMIT];

    /* Of its first stop. */
    /** See mnemonic_hash_of(). */
    uint32_t mnemonic_hash;
    /** See code_hash_of(). 0 also if the run has no baseline. */
    uint32_t code_hash;
    /** The index of the step's module, or SIZE_MAX, and the address of its instruction. */
    size_t module;
    uint64_t address;
    /** See add_function_traits(). */
    char function_traits[FUNCTION_TRAITS_SIZE];
    /** The function as people know it. */
    struct name_text label;
    /** Where in the unwinder it crashed, or "". */
    struct name_text crash_site;
    /** The innermost logical frame in the function. `method` is "" if there is none. */
    int32_t bci;
    struct name_text method;
    /** 0 and "" until the guest has started a second thread. */
    uint32_t thread_number;
    struct thread_label thread;
    size_t ordinal;
    size_t opened_at;
    size_t wrong_frame;
    /** The address that its texts call S. */
    uint64_t anchor;
    /** The stops that reproduce it. There are none if only all the stops before it do. */
    size_t replay_stop_count;
    struct name_text replay_stops[REPLAY_STOP_LIMIT];
    char explanation[EXPLANATION_SIZE];
    /** With several unwinders, a table of all their answers; else "". */
    char side_by_side[EXPLANATION_SIZE];
};

struct counts {
    /** Walks. An exhaustive edit makes several at one instruction. */
    uint64_t stops;
    /** Chosen instructions that were dealt with: walked, left out or passed over. */
    uint64_t steps;
    /** A hash of the path that the guest took. 0 if the run has no baseline. */
    uint64_t path;
    /** Bit i is set if edit i did something at some stop. */
    uint32_t applied_edits;
    uint64_t verdicts[VERDICT_COUNT];
    uint64_t true_frames;
    uint64_t recovered_frames;
    /* These three are counted only for an unwinder that reports such things. */
    uint64_t true_logical_frames;
    uint64_t recovered_logical_frames;
    struct register_counts registers;
    /** Stops with a right caller. */
    uint64_t past_frame_0;
    /** Stops under a function whose tag is left out. */
    uint64_t left_out;
    /** Stops not walked because their true stack is not known. */
    uint64_t not_judged;
    /** Stops not walked because the unwinder kept dying or hanging. Any fails the case. */
    uint64_t abandoned;
    /** Honest stops where the toolchain left no table. */
    uint64_t excused[TOOLCHAIN_PART_COUNT];
    /** By verdict, the steps from prologues and epilogues that fail nothing: see bodies.h. */
    uint64_t outside_bodies[VERDICT_COUNT];
    struct give_ups give_ups;
    /** Only for an unwinder that reports methods alone. */
    struct by_code by_code;
};

void counts_add_walk(struct counts *counts, const struct judge_input *input,
                     const struct judgement *judgement);
uint64_t counts_excused(const struct counts *counts);
uint64_t counts_outside_bodies(const struct counts *counts);
void counts_add(struct counts *total, const struct counts *more);

/** The finding that one stop makes. Its ordinals, replay and explanation are left as they are. */
void finding_describe(struct finding *finding, const struct judge_input *input,
                      const struct cause *cause);

/** Adds the stops of another finding with the same cause. */
void finding_absorb(struct finding *total, const struct finding *more);
