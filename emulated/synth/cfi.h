/*
 * Unwind rules, named after the assembler's directives. As there, a rule follows the instruction
 * that causes it and holds from the next one. Registers have our numbers. Rules are only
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
/** The linker's rule for x86_64's PLT, whose entries have pushed a word from byte `pushed` on. */
void cfi_def_cfa_in_plt(struct code *code, uint32_t pushed);
/** Goes back to an earlier rule, if the CFA has since moved to another register or to memory. */
void cfi_reinstate_cfa(struct code *code, struct cfa_rule rule);

/** Whether the CFA is counted from the stack pointer. */
bool cfi_follows_sp(const struct code *code);
/** These adjust the CFA's offset if it is counted from the stack pointer. */
void cfi_sp_lowered(struct code *code, uint32_t amount);
void cfi_sp_raised(struct code *code, uint32_t amount);

/** The caller's `reg` is stored `depth` bytes below the CFA, a whole number of words. */
void cfi_offset(struct code *code, uint32_t reg, int64_t depth);
/** The caller's `reg` is stored at `base` + `offset`. */
void cfi_stored_at(struct code *code, uint32_t reg, uint32_t base, int32_t offset);
/** The caller's `reg` is in `holder`. */
void cfi_register(struct code *code, uint32_t reg, uint32_t holder);
/** The caller's `reg` is the CFA + `offset`. */
void cfi_val_offset(struct code *code, uint32_t reg, int64_t offset);
void cfi_same_value(struct code *code, uint32_t reg);
void cfi_restore(struct code *code, uint32_t reg);
void cfi_undefined(struct code *code, uint32_t reg);
void cfi_negate_ra_state(struct code *code);
void cfi_window_save(struct code *code);
void cfi_args_size(struct code *code, uint32_t size);

/** A whole row, for a format that does not state changes. */
struct cfi_state {
    struct rule cfa;
    struct rule columns[REGISTER_LIMIT];
    bool is_signed;
    bool has_window;
};

/** Gives it the rules that hold straight after a call. */
void cfi_state_init(struct cfi_state *state, const struct arch *arch);
void cfi_state_apply(struct cfi_state *state, struct rule rule);

/** The rules that hold at some instruction. */
struct cfi_mark {
    size_t first_rule;
    size_t end;
    struct cfa_rule cfa;
};

/** Whether `reg` has another rule now than on entry. */
bool cfi_has_rule(const struct code *code, uint32_t reg);
struct cfi_mark cfi_here(const struct code *code);
/** States whatever has to change for `mark`'s rules to hold. It cannot undo cfi_window_save(). */
void cfi_restate(struct code *code, struct cfi_mark mark);
/** The same by DW_CFA_restore_state, for a mark in this function. These calls do not nest. */
void cfi_restore_state(struct code *code, struct cfi_mark mark);
/** Puts a CFA that is counted from a register `distance` higher, and keeps every slot's place. */
void cfi_move_cfa(struct code *code, uint32_t distance);
