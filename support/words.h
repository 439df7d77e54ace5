/* Lists of words in one string. */
#pragma once

#include "support/text.h"

#include <stdbool.h>

/** `words` are separated by spaces or commas. Letter case does not count. */
bool words_include(const char *words, const char *word);

/** Adds `word`, after a space if need be, unless it is there. */
void words_add(struct text *words, const char *word);

/** Adds each of `words` that `others` lacks. Either may be NULL, for none. */
void words_add_difference(struct text *result, const char *words, const char *others);
