/* `stop: first`: which instructions have been met before. */
#pragma once

#include "emulated/record/record.h"

/** Zero is valid. */
struct first_visits {
    /** By site, its epoch when it was last met. */
    struct map epochs;
    /** Hashes of a site and its bytes. Code that is written anew at an address is other code. */
    struct map instructions;
};

void first_visits_deinit(struct first_visits *visits);

/** Notes an instruction, and says whether that is the first time. */
bool first_visits_note(struct first_visits *visits, const struct moment *moment);
