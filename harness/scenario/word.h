/* Numbers and keywords, as people type them. */
#pragma once

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

/** Reads a whole number, decimal or 0x hex. Returns NULL, or words that follow "'TEXT' ". */
const char *number_parse(const char *text, uint64_t *number);

/** Equal but for letter case, and for the choice among '_', '-' and ' '. */
bool keyword_equal(const char *typed, const char *keyword);

/** A copy of `length` bytes of `text`, without white space at either end. */
char *trimmed_copy(struct arena *arena, const char *text, size_t length);
