/* The words that the protocol's lines are made of. docs/unwinders.md describes them. */
#pragma once

#include "support/text.h"

#include <stdbool.h>
#include <stdint.h>

/** Cuts the next word off `*rest`, and returns it as it was written. NULL if there is none. */
char *next_word(char **rest);

/** Cuts the next KEY=VALUE off `*rest`, and decodes the value: "" if there is no '='. */
bool next_field(char **rest, const char **key, char **value);

/** Decodes each %XX in place. Passes NULL through. */
char *decode_word(char *word);

/** Decimal, or hexadecimal after "0x". False if `word` is NULL, no number, or too large. */
bool parse_number(const char *word, uint64_t *number);
bool parse_wide_number(const char *word, uint64_t *low, uint64_t *high);

/** Adds `string` as one word, with %XX for what is not printable ASCII, or is '%' or ','. */
void add_word(struct text *text, const char *string);

/** Adds `separator`, and the number in hexadecimal with "0x" and no leading zero. */
void add_number(struct text *text, char separator, uint64_t number);
void add_wide_number(struct text *text, char separator, uint64_t low, uint64_t high);

/** Adds two digits for each byte. */
void add_hex(struct text *text, const uint8_t *bytes, size_t size);
