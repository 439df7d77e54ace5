/* A module's machine code and unwind rules while they are being written. */
#pragma once

#include "emulated/arch/arch.h"
#include "emulated/synth/bytes.h"
#include "support/alloc.h"

/** A place in the code, which may be referred to before it is known. */
struct label {
    size_t id;
};

struct label_use {
    size_t instruction;
    struct label label;
};

/** What becomes of the rules that an emitter states. */
enum rule_timing {
    RULES_IN_PLACE,
    RULES_FROM_ENTRY,
    RULES_DROPPED,
};

struct code {
    const struct arch *arch;
    struct bytes text;
    /** Offsets in `text`, by label. */
    VECTOR(size_t) labels;
    VECTOR(struct label_use) uses;

    /** The call frame instructions of every function, end to end. See cfi.h. */
    struct bytes rules;
    enum rule_timing timing;
    /** The offset in `text` of the newest row. */
    size_t row;
    /** The current CFA rule. The register is NO_REGISTER while it is an expression. */
    uint32_t cfa_register;
    uint32_t cfa_offset;
};

/** Labels 0 to `reserved_labels` - 1 exist from the start. */
void code_init(struct code *code, const struct arch *arch, size_t reserved_labels);
void code_deinit(struct code *code);

struct label code_new_label(struct code *code);
/** Puts `label` at the next instruction. */
void code_place(struct code *code, struct label label);
/** The next instruction, written with a displacement of zero, goes to `label`. */
void code_refer(struct code *code, struct label label);
/** Fills in the displacements. Every label in use must have been placed. */
void code_link(struct code *code);
