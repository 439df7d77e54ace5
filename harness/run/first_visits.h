/* `stop: first`: which instructions have been met before. */
#pragma once

#include "emulated/record/record.h"

/** Zero is valid. */
struct first_visits {
    /** Which addresses have been met since code last changed, in blocks that lie in `arena`. */
    struct map blocks;
    struct visited_block *last_block;
    struct arena arena;
    /** Hashes of a site and its bytes. Code that is written anew at an address is other code. */
    struct map instructions;
};

void first_visits_deinit(struct first_visits *visits);

/** Notes an instruction, and says whether that is the first time. */
bool first_visits_note(struct first_visits *visits, const struct moment *moment);
