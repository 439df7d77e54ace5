/* What an unwinder read, and what those addresses are. */
#pragma once

#include "harness/judge/judge.h"
#include "support/text.h"

/** Adds an address and what is there: "S-0x8 (f's return address)". `anchor` is the sp called S. */
void describe_address(struct text *text, const struct judge_input *input, uint64_t address,
                      uint64_t anchor);

/** Adds a line on the reads made in finding frame `frame`, and one on any stray reads. */
void summarise_reads(struct text *text, const struct judge_input *input, size_t frame,
                     uint64_t anchor);

/** Adds a line for each read. */
void list_reads(struct text *text, const struct judge_input *input, uint64_t anchor);
