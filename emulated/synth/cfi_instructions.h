/* One rule as call frame instructions (DWARF 5, section 6.4.2). */
#pragma once

#include "emulated/synth/cfi_writer.h"
#include "emulated/synth/rule.h"

/** `cfa` is the CFA's rule before this one, or NULL if it has none. */
void cfi_put_rule(const struct cfi_writer *writer, const struct rule *own, const struct rule *cfa);
/** Moves from the row at one address to a row at a later one. */
void cfi_put_advance(const struct cfi_writer *writer, uint64_t from, uint64_t to);
/** A wrong rule for `reg`, which the caller must take back within the row. */
void cfi_put_wrong_rule(const struct cfi_writer *writer, uint32_t reg);
/** Says by DW_CFA_val_offset what the caller's stack pointer is. */
void cfi_put_sp_rule(const struct cfi_writer *writer);
