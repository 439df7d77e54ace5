/* A function's rules, row by row, as the instructions of its CIE and its FDE. */
#pragma once

#include "emulated/synth/cfi_writer.h"
#include "emulated/synth/rule.h"

/** The rules that hold straight after a call. */
void cfi_put_entry_rules(const struct cfi_writer *writer);
/** For an FDE that begins at `start`. `rules` are in order of address. */
void cfi_put_rows(const struct cfi_writer *writer, uint64_t start, const struct rule *rules,
                  size_t count);
