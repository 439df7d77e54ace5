/* Frames and code, laid out for people. Every line is indented and ends in a newline. */
#pragma once

#include "harness/explain/logical.h"
#include "harness/judge/judge.h"
#include "support/text.h"
#include "tables/dwarf/format.h"

/** Stack addresses are shown relative to one frame's sp, which the text calls S. */
struct name_text stack_address(uint64_t address, uint64_t anchor);

struct cfi_names register_names(const struct arch *arch);

/**
 * Adds the frames from `first` up to `end`: the true ones and, if the input has an answer, the
 * reported ones beside them.
 */
void list_frames(struct text *text, const struct judge_input *input, size_t first, size_t end,
                 uint64_t anchor);

/** An answer, in rows that go with the true frames. Its methods may have no frames of their own. */
struct answer_rows {
    const struct judge_input *input;
    /** The row after these says how the walk ended. */
    size_t count;
    /** From align_methods(), or NULL if the answer has frames. */
    size_t *places;
};

/** The input need not have an answer. */
void answer_rows_init(struct answer_rows *rows, const struct judge_input *input);
void answer_rows_deinit(struct answer_rows *rows);
struct method_range answer_rows_methods(const struct answer_rows *rows, size_t index);

/* The parts of that list. */
struct name_text true_pc(const struct judge_input *input, size_t index);
void add_reported_frame(struct text *text, const struct judge_input *input, size_t index,
                        uint64_t anchor);
const char *ending_of(const struct answer *answer);

/** Adds each true frame's pc, sp and callee-saved registers. */
void list_registers(struct text *text, const struct judge_input *input);

/** The tables whose rules a listing shows: those that the unwinder reads, if it reads any. */
uint32_t listed_tables(const struct judge_input *input);

/** Adds a frame's function with its CFA rules, up to `before` and `after` instructions around. */
void list_code(struct text *text, const struct judge_input *input, size_t frame, size_t before,
               size_t after);
