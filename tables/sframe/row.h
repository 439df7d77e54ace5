/* What one SFrame row says, whichever version and type of FDE it came from. */
#pragma once

#include "tables/dwarf/cfi.h"
#include "tables/dwarf/cursor.h"

enum {
    /** The base of a rule that counts from the CFA. */
    SFRAME_CFA = UNWIND_NO_REGISTER
};

/** An architecture that SFrame has a number for. Registers are DWARF numbers. */
struct sframe_abi {
    const char *arch;
    uint8_t number;
    uint32_t sp_register;
    uint32_t fp_register;
    /** The link register, or else the pc. */
    uint32_t return_column;
    /** Where calls leave the return address, from the CFA; 0 if in the link register. */
    int8_t fixed_return_offset;
};

/** NULL if there is none. */
const struct sframe_abi *sframe_abi_find(const char *arch);

/** The value is `base` + `offset`, or the word that is stored there. */
struct sframe_rule {
    uint32_t base;
    int32_t offset;
    bool is_stored;
};

/** A register that has not been saved has itself as its base. */
struct sframe_row {
    struct cfi_range function;
    struct sframe_rule cfa;
    struct sframe_rule return_address;
    struct sframe_rule fp;
    bool is_signed;
    bool is_signal_frame;
    /** Then it has no rules. */
    bool is_outermost;
};

/** The rule for a register that is saved at `offset` from the CFA or, if that is 0, not at all. */
static inline struct sframe_rule sframe_saved_at(uint32_t column, int32_t offset)
{
    return offset ? (struct sframe_rule){SFRAME_CFA, offset, true}
                  : (struct sframe_rule){.base = column};
}

/** What an FRE's data words depend on, beyond its own info byte. */
struct sframe_context {
    const struct sframe_abi *abi;
    /** From the header; 0 for none. */
    int8_t fixed_fp_offset;
    int8_t fixed_return_offset;
    bool is_flexible;
};

/** Takes the data words of an FRE with this info byte from `cursor`. */
struct dwarf_cursor sframe_take_words(struct dwarf_cursor *cursor, uint8_t info);

/** Fills in the rules, `is_signed` and `is_outermost`. Returns false if the words are too few. */
bool sframe_decode_row(struct sframe_row *row, const struct sframe_context *context, uint8_t info,
                       struct dwarf_cursor words);
