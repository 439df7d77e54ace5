/* `stop: new`: which stops have been met before, with the same chain of callers. */
#pragma once

#include "emulated/record/record.h"

struct novelty {
    /** A bit for each stop's number. NULL unless `new` is in force. */
    uint8_t *seen;
    /** The instructions that were left out. */
    uint64_t repeats;
    /** Some stop could not be remembered, and so was taken for new. */
    bool is_full;
    bool last_was_left_out;
};

void novelty_init(struct novelty *novelty);
void novelty_deinit(struct novelty *novelty);

/** Notes an instruction, and says whether to walk there: if it is new, or `is_chosen` anyway. */
bool novelty_chooses(struct novelty *novelty, const struct moment *moment, bool is_chosen);

/** The last instruction has faulted, and is a stop for that reason. */
void novelty_take_back(struct novelty *novelty);
