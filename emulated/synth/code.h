/* A module's machine code and unwind rules while they are being written. */
#pragma once

#include "emulated/arch/arch.h"
#include "emulated/synth/rule.h"
#include "emulated/synth/seh.h"
#include "support/alloc.h"
#include "support/bytes.h"

/** A place in the code, which may be referred to before it is known. */
struct label {
    size_t id;
};

struct label_use {
    /** The instruction's offset in `text`, and its address. */
    size_t offset;
    uint64_t address;
    struct label label;
    enum use_kind {
        /** A displacement or, if the label is far, its address. */
        USE_AS_NEEDED,
        USE_ADDRESS,
        /** No instruction, but a word of data. */
        USE_WORD,
    } kind;
};

/** What becomes of the rules that an emitter states. */
enum rule_timing {
    RULES_IN_PLACE,
    RULES_FROM_ENTRY,
    RULES_DROPPED,
};

/** The CFA is `reg` + `offset` + `per_granule` times the vector length in 64-bit granules. */
struct cfa_rule {
    /** NO_REGISTER while the CFA is loaded from memory. */
    uint32_t reg;
    uint32_t offset;
    uint32_t per_granule;
};

struct code {
    const struct arch *arch;
    struct bytes text;
    /** The address less the offset, in the part of `text` that is being written. */
    uint64_t origin;
    /** The instruction set that is being written: see `arch.mode_mask`. */
    uint64_t mode;
    /** By label: its mode, and its address too once it is placed. */
    VECTOR(uint64_t) labels;
    /** The module of each reserved label, or NULL if there is only this one. */
    const size_t *homes;
    size_t reserved_labels;
    size_t module;
    VECTOR(struct label_use) uses;

    /** The rules of every function, end to end. See cfi.h. */
    VECTOR(struct rule) rules;
    enum rule_timing timing;
    /** The address of the function in hand, and the index of its first rule. */
    uint64_t entry;
    size_t first_rule;
    struct cfa_rule cfa;

    /** In a PE module, what takes their place. */
    struct seh seh;
    /** Its id is 0 until a prologue needs the module's stack probe. */
    struct label probe;
};

/** Labels 0 to `reserved_labels` - 1 exist from the start. */
void code_init(struct code *code, const struct arch *arch, size_t reserved_labels);
void code_deinit(struct code *code);

/** The address of the next instruction. */
static inline uint64_t code_address(const struct code *code)
{
    return code->origin + code->text.size;
}

/** Adds zeroes until the size is a multiple of `alignment`. */
void code_align(struct code *code, size_t alignment);

/** Whether `label` is in another module, which only a whole address can reach. */
static inline bool code_is_far(const struct code *code, struct label label)
{
    return code->homes && label.id < code->reserved_labels && code->homes[label.id] != code->module;
}

/** Goes on in `mode`, at an address that suits it. */
void code_set_mode(struct code *code, uint64_t mode);

static inline uint64_t code_mode_of(const struct code *code, struct label label)
{
    return code->labels.items[label.id] & code->arch->mode_mask;
}

/** For code in the present mode, unless code_expect_mode() says otherwise. */
struct label code_new_label(struct code *code);
void code_expect_mode(struct code *code, struct label label, uint64_t mode);
struct label code_probe_label(struct code *code);
/** Puts `label` at the next instruction. */
void code_place(struct code *code, struct label label);
/** The next instruction, written with a displacement or a far address of zero, goes to `label`. */
void code_refer(struct code *code, struct label label);
/** The same with a far address, wherever the label is. */
void code_refer_to_address(struct code *code, struct label label);
/** Adds a word that will hold the address of `label`. */
void code_add_address(struct code *code, struct label label);
/** Fills in the displacements. Every label in use must have been placed. */
void code_link(struct code *code);
