/* Compares an answer with the truth, and finds the step that first went wrong. */
#pragma once

#include "harness/damage/damage.h"
#include "harness/host/answer.h"
#include "harness/host/unwinder.h"
#include "harness/tables/code_index.h"
#include "harness/terms/terms.h"

/** What altered memory or registers put out of an unwinder's reach. Zero means nothing. */
struct reach {
    /** Only the first `sound_frames` can be found without using something altered. */
    bool is_limited;
    size_t sound_frames;
    /** The callee-saved registers that are not judged, from frame `spoiled_from` out. */
    uint32_t spoiled;
    size_t spoiled_from;
};

/** One answer at one stop, with all that is needed to judge it. */
struct judge_input {
    struct code_index *code_index;
    const struct declaration *declares;
    const struct snapshot *snapshot;
    const struct truth *truth;
    const struct answer *answer;
    /** NULL if the unwinder saw the snapshot as it is. */
    const struct damage *damage;
    struct reach reach;
};

enum aspect {
    ASPECT_NONE,
    /** The frame is absent from the answer, or from the truth. */
    ASPECT_PRESENCE,
    ASPECT_PC,
    ASPECT_SP,
    ASPECT_REGISTER,
    /* The rest are in a frame whose pc and sp are right. */
    /** Its logical frames end too soon. */
    ASPECT_LOGICAL_END,
    ASPECT_LOGICAL_MISSING,
    ASPECT_LOGICAL_SURPLUS,
    ASPECT_METHOD,
    ASPECT_KIND,
    ASPECT_BCI,
    ASPECT_LOCAL,
    ASPECT_SLOT,
    ASPECT_SLOT_MISSING,
    ASPECT_IDENTITY_CHANGED,
    ASPECT_IDENTITY_SHARED,
    /** The count of the frames that a limit left out after it. */
    ASPECT_LEFT_OUT,
};

struct difference {
    enum aspect aspect;
    size_t frame;
    /** For ASPECT_REGISTER, its DWARF number and both values. */
    uint32_t number;
    uint64_t reported;
    uint64_t expected;
    /** The unwinder said that it did not know this, so the frames beyond are still judged. */
    bool is_admitted;
    /** For ASPECT_REGISTER, all the callee-saved ones that differ so; `number` is the first. */
    uint32_t registers;
};

/** What became of callee-saved registers, in the frames past frame 0 that are right. */
struct register_counts {
    /** Given with the true value. */
    uint64_t recovered;
    /** Left unknown. */
    uint64_t lost;
    /** Neither, since no unwinder can be expected to have them: see truth_unjudged(). */
    uint64_t unjudged;
    /** The set of those that were lost anywhere. */
    uint32_t ever_lost;
};

struct judgement {
    enum verdict verdict;
    /** The first one. If there is none, `frame` is the number of frames. */
    struct difference difference;
    /** The first callee-saved register left unknown before that. */
    struct difference loss;
    struct register_counts registers;
    /** How many frames, from frame 0 on, have the right pc and sp. Hidden ones count. */
    size_t right_count;
};

struct judgement judge(const struct judge_input *input);

/* A true frame's values, as an unwinder with these conventions must give them. */
uint64_t expected_pc(const struct judge_input *input, const struct true_frame *frame);
uint64_t expected_sp(const struct judge_input *input, const struct true_frame *frame);

static inline const struct true_frame *true_frame_at(const struct judge_input *input, size_t index)
{
    return input->truth->frames.items[index].frame;
}

/** True if its frames hold more than pcs and registers. */
static inline bool reports_source(const struct judge_input *input)
{
    return input->declares->reports & (TRUESTACK_REPORTS_LOGICAL_FRAMES |
                                       TRUESTACK_REPORTS_IDENTITY | TRUESTACK_REPORTS_SLOTS);
}

/** Compares one frame that both sides have, but for the callee-saved registers in `ignored`. */
struct difference compare_frame(const struct judge_input *input, size_t index, uint32_t ignored);

/** Compares how many frames the two sides have. */
struct difference compare_ends(const struct judge_input *input);

/** Sets of a frame's callee-saved registers. One that is in none could not be judged. */
struct register_states {
    uint32_t right;
    uint32_t wrong;
    uint32_t lost;
};
struct register_states compare_registers(const struct judge_input *input, size_t index);

/** The loss of these callee-saved registers, of which there is at least one. */
struct difference loss_of(const struct judge_input *input, size_t index, uint32_t lost);

/** The verdict of a walk that differed only in this. */
enum verdict verdict_of(const struct judge_input *input, const struct difference *difference);

/** True if the reported frame has this true frame's pc and, if it reports one, its sp. */
/** Whether `value` is that of the frame's callee_saved[saved], in the bits that calls preserve. */
bool is_true_value(const struct judge_input *input, const struct true_frame *frame, size_t saved,
                   uint64_t value);
bool is_same_frame(const struct judge_input *input, const struct reported_frame *reported,
                   const struct true_frame *frame);
