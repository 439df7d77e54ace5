/* What an unwinder read, and what those addresses are. */
#pragma once

#include "harness/judge/judge.h"
#include "support/text.h"

/** Adds an address and what is there: "S-0x8 (main's frame)". `anchor` is the sp called S. */
void describe_address(struct text *text, const struct hearing *hearing, uint64_t address,
                      uint64_t anchor);

/** Adds a line on the reads made in finding frame `frame`, if there were any. */
void summarise_reads(struct text *text, const struct hearing *hearing, size_t frame,
                     uint64_t anchor);
