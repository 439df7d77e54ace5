/* Where a faulty step was, as a word that is the same in any program, such as "at_fp_epilogue". */
#pragma once

#include "emulated/image/image.h"

#define SITE_PREFIX "at_"

struct step_site {
    char word[48];
};

/** The shape, and that it waits for a call or which part of it runs. `note` may be NULL. */
struct step_site site_of(const struct function_note *note, uint64_t pc, bool is_waiting);

/** Whether a step at the site can be among those from offset `first` to `last` of the function. */
bool site_is_within(const char *word, const struct image *image, const char *function,
                    uint64_t first, uint64_t last);
