/* Unwind rules as short text. */
#pragma once

#include "support/text.h"
#include "tables/dwarf/cfi.h"

struct cfi_names {
    const void *context;
    /** May return NULL, for which the text has "r" and the number. */
    const char *(*register_name)(const void *context, uint32_t number);
};

/** Adds "cfa=rsp+8", or for an expression the like of "cfa=[rbp-8]". */
void cfi_format_cfa(struct text *text, const struct cfi_row *row, const struct cfi_names *names);

/** Adds "[cfa-16]", "cfa+8", "i7", "[rbp]", "same", "undefined" or "no rule". */
void cfi_format_rule(struct text *text, const struct cfi_row *row, uint32_t column,
                     const struct cfi_names *names);
