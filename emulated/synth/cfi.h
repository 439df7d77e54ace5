/*
 * Unwind rules, named after the assembler's directives. As there, a rule follows the instruction
 * that causes it and holds from the next one. Registers are DWARF numbers. Rules are only
 * recorded here; cfi_entries.h writes them once all code is in place.
 */
#pragma once

#include "emulated/synth/code.h"

/** Begins a function, with the rules that hold straight after a call. */
void cfi_startproc(struct code *code, enum rule_timing timing);

void cfi_def_cfa(struct code *code, uint32_t reg, uint32_t offset);
void cfi_def_cfa_register(struct code *code, uint32_t reg);
/** The CFA is the word stored at `base` + `offset`, plus `addend`. */
void cfi_def_cfa_stored_at(struct code *code, uint32_t base, int32_t offset, uint32_t addend);
/** `rule.per_granule` is below 32. */
void cfi_def_cfa_scalable(struct code *code, struct cfa_rule rule);
/** Goes back to an earlier rule, if the CFA has since moved to another register or to memory. */
void cfi_reinstate_cfa(struct code *code, struct cfa_rule rule);

/** Whether the CFA is counted from the stack pointer. */
bool cfi_follows_sp(const struct code *code);
/** These adjust the CFA's offset if it is counted from the stack pointer. */
void cfi_sp_lowered(struct code *code, uint32_t amount);
void cfi_sp_raised(struct code *code, uint32_t amount);

/** The caller's `reg` is stored `depth` bytes below the CFA, a whole number of words. */
void cfi_offset(struct code *code, uint32_t reg, uint32_t depth);
/** The caller's `reg` is stored at `base` + `offset`. */
void cfi_stored_at(struct code *code, uint32_t reg, uint32_t base, int32_t offset);
/** The caller's `reg` is in `holder`. */
void cfi_register(struct code *code, uint32_t reg, uint32_t holder);
void cfi_restore(struct code *code, uint32_t reg);
void cfi_undefined(struct code *code, uint32_t reg);
void cfi_negate_ra_state(struct code *code);
void cfi_window_save(struct code *code);
