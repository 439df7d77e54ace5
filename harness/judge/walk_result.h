/* The whole decision on one walk: which true chain it is held to, and whether it passes. */
#pragma once

#include "harness/host/session.h"
#include "harness/judge/diagnose.h"

enum {
    /** One for the verdict, one for a lost register, and those further out. */
    CAUSES_PER_WALK = 32,
};

struct walk_result {
    /** Its `truth` is the chain that fits the answer best. */
    struct judge_input input;
    struct judgement judgement;
    /** None if the walk passes. The verdict's comes first. */
    struct cause causes[CAUSES_PER_WALK];
    size_t cause_count;
    /** The level allows the walk, unless the unwinder does no better in any other. */
    bool is_idle;
    /** It stopped honestly where the toolchain left no table. That is not among `causes`. */
    bool is_excused;
    struct cause excused;
    enum toolchain_part excused_in;
    /** It came to a frame that its tables are not meant to describe: see bodies.h. */
    bool is_outside_body;
    /** What it made of that step. */
    enum verdict verdict_outside_body;
};

static inline struct judge_input judge_input_of(struct code_index *code_index,
                                                const struct unwinder *unwinder,
                                                const struct stop *stop,
                                                const struct answer *answer)
{
    const struct declaration *declares = unwinder_declaration(unwinder, stop->snapshot.arch);
    return (struct judge_input){code_index, declares,     &stop->snapshot, &stop->truth,
                                answer,     stop->damage, .reach = {0}};
}

/** `spare` is room for another chain. The result is valid until it is used again. */
void judge_walk(struct walk_result *judged, const struct judge_input *given, enum level level,
                struct truth *spare);
