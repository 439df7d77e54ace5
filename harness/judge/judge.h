/* Compares an answer with the truth, and finds the step that first went wrong. */
#pragma once

#include "harness/host/answer.h"
#include "harness/host/unwinder.h"
#include "harness/judge/atlas.h"
#include "harness/judge/terms.h"

/** One answer at one stop, with all that is needed to judge it. */
struct hearing {
    struct atlas *atlas;
    const struct declaration *declares;
    const struct snapshot *snapshot;
    const struct truth *truth;
    const struct answer *answer;
};

enum aspect {
    ASPECT_NONE,
    /** The frame is absent from the answer, or from the truth. */
    ASPECT_PRESENCE,
    ASPECT_PC,
    ASPECT_SP,
    ASPECT_REGISTER,
};

struct difference {
    enum aspect aspect;
    size_t frame;
    /** For ASPECT_REGISTER, its DWARF number and both values. */
    uint32_t number;
    uint64_t reported;
    uint64_t expected;
};

struct judgement {
    enum verdict verdict;
    /** The first one. If there is none, `frame` is the number of frames. */
    struct difference difference;
    /** The first callee-saved register left unknown before that, and how many there were. */
    struct difference loss;
    size_t lost_count;
};

/**
 * If another chain is true here as well and fits the answer better, it is put in `spare`, and
 * `hearing->truth` is pointed at it.
 */
struct judgement judge(struct hearing *hearing, struct truth *spare);

bool level_allows(enum level level, enum verdict verdict);

/* A true frame's values, as an unwinder with these conventions must give them. */
uint64_t expected_pc(const struct hearing *hearing, const struct true_frame *frame);
uint64_t expected_sp(const struct hearing *hearing, const struct true_frame *frame);

static inline const struct true_frame *true_frame_at(const struct hearing *hearing, size_t index)
{
    return hearing->truth->frames.items[index].frame;
}

/** Compares one frame that both sides have. */
struct difference compare_frame(const struct hearing *hearing, size_t index);

/** True if the reported frame has this true frame's pc and, if it reports one, its sp. */
bool is_same_frame(const struct hearing *hearing, const struct reported_frame *reported,
                   const struct true_frame *frame);
